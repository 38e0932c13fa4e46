package model

import (
	"fmt"
	"time"
)

// Time is a timestamp as the API shows it: 2021-12-22T18:10:39, on the database's clock.
// The database writes every timestamp, so servers in different time zones agree.
type Time string

// Scan implements sql.Scanner.
func (t *Time) Scan(column any) error { return scanTime(t, column, "2006-01-02T15:04:05") }

// Date is a day as the API shows it: 2021-12-22.
type Date string

// Scan implements sql.Scanner.
func (d *Date) Scan(column any) error { return scanTime(d, column, time.DateOnly) }

// scanTime leaves NULL, and MySQL's 0000-00-00, empty.
func scanTime[T ~string](into *T, column any, layout string) error {
	*into = ""
	t, ok := column.(time.Time)
	if !ok && column != nil {
		return fmt.Errorf("a %T is not a time", column)
	}
	if !t.IsZero() {
		*into = T(t.Format(layout))
	}
	return nil
}
