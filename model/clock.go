package model

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// A sale's times are readings of the database's clock, so that servers in different time zones agree.
// We keep a reading in a time.Time whose zone is UTC, whatever the database's zone is.

// EarliestTime and LatestTime are the limits of a timestamp column, with a day to spare for any time zone.
var (
	EarliestTime = time.Date(1970, 1, 2, 0, 0, 0, 0, time.UTC)
	LatestTime   = time.Date(2038, 1, 18, 0, 0, 0, 0, time.UTC)
)

// TimeOf returns a reading as the API shows it.
func TimeOf(reading time.Time) Time { return Time(reading.Format("2006-01-02T15:04:05")) }

var beforeTimeOfDay = regexp.MustCompile(`^([\d-]+)(?:T|\s+)`)

// ParseTime reads a time as people and databases write it, and reports whether it has a zone.
func ParseTime(text string) (t time.Time, zoned, ok bool) {
	text = strings.ReplaceAll(strings.ToUpper(strings.TrimSpace(width.Fold.String(text))), "/", "-")
	text = strings.ReplaceAll(beforeTimeOfDay.ReplaceAllString(text, "${1}T"), " ", "")
	for _, layout := range []string{"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse(layout+zone, text); err == nil {
				return t, zone != "", true
			}
		}
	}
	return time.Time{}, false, false
}
