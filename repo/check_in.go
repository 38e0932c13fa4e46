package repo

import (
	"context"
	"time"

	"gorm.io/gorm"

	"shopreview/model"
)

// today is the date on the database's clock, so servers in different time zones agree on it.
func today(orm *gorm.DB) (time.Time, error) {
	query := "SELECT CAST(CURRENT_DATE AS CHAR)"
	if orm.Name() == "sqlite" {
		query = "SELECT date('now', 'localtime')"
	}
	date, err := one[string](orm.Raw(query), nil)
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.DateOnly, date)
}

// Today returns the date on the database's clock.
func (db *DB) Today(ctx context.Context) (time.Time, error) { return today(db.lists(ctx)) }

func checkIns(orm *gorm.DB, userID uint64, first, last time.Time) ([]model.Date, error) {
	return list[model.Date](orm.Table("tb_sign").Select("date").
		Where("user_id = ? AND date BETWEEN ? AND ?", userID, first.Format(time.DateOnly), last.Format(time.DateOnly)))
}

// CheckIns returns the days from first to last on which a user checked in.
func (db *DB) CheckIns(ctx context.Context, userID uint64, first, last time.Time) ([]model.Date, error) {
	return checkIns(db.lists(ctx), userID, first, last)
}

// CheckInWriter runs transactions on one user's check-ins.
func (db *DB) CheckInWriter(userID uint64) Writer { return db.Writer("tb_sign", userID) }

// CheckIn adds today's row, unless the user already has one.
func (tx *Tx) CheckIn(userID uint64) error {
	if err := tx.lockUser(userID); err != nil {
		return err
	}
	day, err := today(tx.orm)
	if err != nil {
		return err
	}
	if done, err := checkIns(tx.orm, userID, day, day); err != nil || len(done) > 0 {
		return err
	}
	return failure(tx.orm.Exec("INSERT INTO tb_sign (user_id, year, month, date, is_backup) VALUES (?, ?, ?, ?, 0)",
		userID, day.Year(), int(day.Month()), day.Format(time.DateOnly)).Error)
}
