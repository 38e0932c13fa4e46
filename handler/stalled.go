package handler

import (
	"context"
	"math"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// A client that stops sending must not hold its connection for ever. http.Server has ReadTimeout and IdleTimeout
// for that, but they set three timers for each request, which slows a cache hit. We count seconds instead.

const bodyTimeout = 10 * time.Second // An upload extends it.

// secondsAllowed is how long a connection may stay in each state.
var secondsAllowed = [...]int64{
	http.StateNew:    10,            // for the headers of its first request
	http.StateActive: math.MaxInt64, // A request has a deadline of its own.
	http.StateIdle:   120,           // longer than nginx keeps an idle connection, so that nginx closes it first
}

// countdowns holds the seconds that each connection has left, as a map from net.Conn to *atomic.Int64.
type countdowns struct{ conns sync.Map }

// restart is the server's ConnState hook.
func (c *countdowns) restart(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed || state == http.StateHijacked {
		c.conns.Delete(conn)
		return
	}
	left, found := c.conns.Load(conn)
	if !found {
		left = new(atomic.Int64)
		defer c.conns.Store(conn, left)
	}
	left.(*atomic.Int64).Store(secondsAllowed[state])
}

// run closes each connection whose time is up, until ctx ends.
func (c *countdowns) run(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		for conn, left := range c.conns.Range {
			if left.(*atomic.Int64).Add(-1) < 0 {
				_ = conn.(net.Conn).Close()
			}
		}
	}
}

// limitBodyTime also covers a body that no handler reads, because net/http waits for that too.
func limitBodyTime(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
		}
		next.ServeHTTP(w, r)
	}
}
