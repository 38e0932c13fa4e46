package repo

import (
	"context"
	"time"

	"shopreview/model"
)

// now is the SQL for the database's clock, as text, to the millisecond.
func (db *DB) now() string {
	if db.mysql == nil {
		return "strftime('%Y-%m-%d %H:%M:%f', 'now', 'localtime')"
	}
	return "CAST(NOW(3) AS CHAR)"
}

// ClockAt returns what the database's clock reads at a moment.
func (db *DB) ClockAt(ctx context.Context, moment time.Time) (time.Time, error) {
	query := "SELECT CAST(FROM_UNIXTIME(?) AS CHAR)"
	if db.mysql == nil {
		query = "SELECT datetime(?, 'unixepoch', 'localtime')"
	}
	text, err := one[string](db.lookups(ctx).Raw(query, moment.Unix()), nil)
	return timeOr(text, time.Time{}), err
}

// period is when a sale is open. Its times are selected as text, because a zero date is not a time that a driver can return.
type period struct{ BeginText, EndText string }

const periodColumns = "CAST(s.begin_time AS CHAR) AS begin_text, CAST(s.end_time AS CHAR) AS end_text"

// times takes a zero date to mean that the sale has no limit at that end.
func (p period) times() (begin, end time.Time) {
	return timeOr(p.BeginText, model.EarliestTime), timeOr(p.EndText, model.LatestTime)
}

func timeOr(text string, otherwise time.Time) time.Time {
	if t, _, ok := model.ParseTime(text); ok {
		return t
	}
	return otherwise
}
