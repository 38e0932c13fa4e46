package logging

import (
	"io"
	"time"
)

// queue stands between the requests and the terminal. If nobody reads the output, as when text is selected
// in a Windows console, the queue fills up and further lines are skipped. No request ever waits for it.
type queue struct {
	lines   chan string
	flushed chan struct{}
}

func newQueue(out io.Writer) *queue {
	q := &queue{lines: make(chan string, 8192), flushed: make(chan struct{}, 1)}
	go func() {
		for line := range q.lines {
			if line == "" {
				q.flushed <- struct{}{}
			} else {
				_, _ = io.WriteString(out, line) // There is nowhere else to report a failure.
			}
		}
	}()
	return q
}

func (q *queue) add(line string) (added bool) {
	select {
	case q.lines <- line:
		return true
	default:
		return false
	}
}

// Flush waits up to a second for the lines so far to be written. Call it once, before the program exits.
func (l *Log) Flush() {
	if l.queue.add("") {
		select {
		case <-l.queue.flushed:
		case <-time.After(time.Second):
		}
	}
}
