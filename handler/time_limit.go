package handler

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"shopreview/internal/hangup"
	"shopreview/model"
)

// requestTimeout leaves room to answer within the two seconds that the course's pages wait.
const requestTimeout = 1500 * time.Millisecond

// timeLimit gives each request a deadline.
//
// A write also ends when its caller hangs up, and its time counts from when nginx received it.
// A read goes on without its caller, because other requests may be waiting for the entry that it rebuilds.
func timeLimit() gin.HandlerFunc {
	var reads sharedDeadline
	return func(c *gin.Context) {
		if method := c.Request.Method; method == http.MethodGet || method == http.MethodHead {
			*c.Request = *c.Request.WithContext(reads.context()) // In place, the copy needs no allocation.
			return
		}
		ctx, cancel := context.WithDeadline(c.Request.Context(), received(c).Add(requestTimeout))
		defer cancel()
		if ctx.Err() != nil || hangup.Happened(ctx) {
			fail(c, model.ErrTooLate)
			return
		}
		c.Request = c.Request.WithContext(ctx)
		c.Next()
	}
}

// received returns the time in X-Request-Start, which our nginx sets, and otherwise now.
// The two differ when a request has waited in the socket of a paused server.
func received(c *gin.Context) time.Time {
	now := time.Now()
	seconds, err := strconv.ParseFloat(strings.TrimPrefix(c.GetHeader("X-Request-Start"), "t="), 64)
	if waited := now.Sub(time.UnixMilli(int64(seconds * 1000))); err == nil && waited > 0 {
		return now.Add(-waited)
	}
	return now
}

// sharedDeadline gives one context to the reads that start within 50 ms, because a timer for each would slow a cache hit.
type sharedDeadline struct{ latest atomic.Pointer[deadline] }

type deadline struct {
	from   time.Time
	ctx    context.Context
	cancel context.CancelFunc // It is never called, because the timer ends the context.
}

func (d *sharedDeadline) context() context.Context {
	latest := d.latest.Load()
	if latest == nil || time.Since(latest.from) > 50*time.Millisecond {
		latest = &deadline{from: time.Now()}
		latest.ctx, latest.cancel = context.WithTimeout(context.Background(), requestTimeout)
		d.latest.Store(latest)
	}
	return latest.ctx
}

// endAtShutdown stops a long job, such as a lab run, when the server is asked to stop. Other requests get to finish.
func (s *Server) endAtShutdown(c *gin.Context) {
	ctx, cancel := context.WithCancel(c.Request.Context())
	defer cancel()
	defer context.AfterFunc(s.Stopping, cancel)()
	c.Request = c.Request.WithContext(ctx)
	c.Next()
}
