package handler

import (
	"context"
	"sync/atomic"
	"time"
)

// requestTimeout leaves room to answer within the two seconds that the course's front end waits.
const requestTimeout = 1500 * time.Millisecond

// deadlines gives each request its context. A client that hangs up does not end it, so no write or rebuild stops halfway.
// Requests that start within 50 ms share one, because a timer each would cost as much as the rest of a cache hit.
type deadlines struct{ latest atomic.Pointer[deadline] }

type deadline struct {
	from   time.Time
	ctx    context.Context
	cancel context.CancelFunc // never needed: the timer ends it
}

func (d *deadlines) after(start time.Time) context.Context {
	latest := d.latest.Load()
	if latest == nil || start.Sub(latest.from) > 50*time.Millisecond {
		latest = &deadline{from: start}
		latest.ctx, latest.cancel = context.WithDeadline(context.Background(), start.Add(requestTimeout))
		d.latest.Store(latest)
	}
	return latest.ctx
}
