package service

import (
	"context"
	"slices"
	"time"

	"shopreview/model"
	"shopreview/repo"
)

// CheckIns (签到) are rows of tb_sign. The course keeps them only in Redis, as a bitmap per user and month.
type CheckIns struct{ db *repo.DB }

// Add checks a user in for today. A second check-in on the same day changes nothing.
func (c *CheckIns) Add(ctx context.Context, userID uint64) error {
	return c.db.CheckInWriter(userID).Transaction(ctx, func(tx *repo.Tx) error { return tx.CheckIn(userID) })
}

// Streak counts the days checked in without a gap, back from today. As in the course, it stops at the first of the month.
func (c *CheckIns) Streak(ctx context.Context, userID uint64) (days int, err error) {
	today, err := c.db.Today(ctx)
	if err != nil {
		return 0, err
	}
	firstOfMonth := today.AddDate(0, 0, 1-today.Day())
	dates, err := c.db.CheckIns(ctx, userID, firstOfMonth, today)
	for slices.Contains(dates, model.Date(today.AddDate(0, 0, -days).Format(time.DateOnly))) {
		days++
	}
	return days, err
}
