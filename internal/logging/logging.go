// Package logging writes the log that learners read: one plain line per event.
package logging

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"golang.org/x/time/rate"
)

// Log has a budget per kind of line. A person never uses one up; a load test does,
// and then a flood of requests neither waits for the terminal nor hides an SQL line.
type Log struct {
	Info, HTTP, SQL, Cache, Warn *Stream

	queue *queue
}

// New returns a Log that writes to out.
func New(out io.Writer) *Log {
	lines := newQueue(out)
	stream := func(label string, perSecond rate.Limit, burst int) *Stream {
		return &Stream{queue: lines, label: label, budget: rate.NewLimiter(perSecond, burst)}
	}
	return &Log{
		queue: lines,
		Info:  stream("INFO", rate.Inf, 0),
		HTTP:  stream("HTTP", 50, 300),
		SQL:   stream("SQL", 100, 1000),
		Cache: stream("CACHE", 50, 300),
		Warn:  stream("WARN", 5, 50),
	}
}

// Discard returns a Log that writes nothing, and needs no goroutine.
func Discard() *Log {
	nothing := &Stream{budget: rate.NewLimiter(0, 0)}
	return &Log{Info: nothing, HTTP: nothing, SQL: nothing, Cache: nothing, Warn: nothing}
}

// Stream is one kind of line.
type Stream struct {
	queue     *queue
	label     string
	budget    *rate.Limiter
	refusedAt atomic.Int64 // in epoch milliseconds
	skipped   atomic.Int64
}

// Printf writes a line, if the budget allows.
func (s *Stream) Printf(format string, args ...any) {
	s.Print(time.Now(), func() string { return fmt.Sprintf(format, args...) })
}

// Print is Printf for busy callers. It reads no clock, and a line that is skipped is never put together.
func (s *Stream) Print(now time.Time, line func() string) {
	// Asking the budget takes a lock, so its refusal stands for the rest of the millisecond.
	if ms := now.UnixMilli(); ms == s.refusedAt.Load() || !s.budget.AllowN(now, 1) {
		s.refusedAt.Store(ms)
		s.skipped.Add(1)
		return
	}
	text := escape(line())
	skipped := s.skipped.Swap(0)
	if skipped > 0 {
		text += fmt.Sprintf("  [%d more skipped under load]", skipped)
	}
	if !s.queue.add(fmt.Sprintf("%s %-5s %s\n", now.Format("15:04:05.000"), s.label, text)) {
		s.skipped.Add(skipped + 1)
	}
}

// escape keeps a user's text from starting a new line or steering the terminal.
func escape(line string) string {
	var out strings.Builder
	for _, r := range line {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Millis formats a duration for the log.
func Millis(d time.Duration) string { return fmt.Sprintf("%.1fms", d.Seconds()*1000) }
