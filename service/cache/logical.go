package cache

import (
	"context"
	"errors"
	"time"

	"shopreview/model"
)

// Logical expiry, against breakdown (lesson 11).
//
// A hot key has no TTL, so it never goes missing under load. Its expiry is a time inside the value.
// Past that time, requests still get the entry at once, while one of them rebuilds it in the background.
// Such an answer is old only if the row was changed by hand: Update deletes a hot key like any other.

const maxBackground = 10

func (e Entry) hot() bool { return !e.Expires.IsZero() }

func (e Entry) expired() bool { return e.hot() && time.Now().After(e.Expires) }

// logicalExpiry is zero for a row that is not hot.
func (c *Cache[T]) logicalExpiry(row T) time.Time {
	switch {
	case c.source.HotFor != nil && c.source.HotFor(row) > 0:
		return time.Now().Add(c.source.HotFor(row))
	case c.Strategy == Logical:
		return time.Now().Add(jitter(c.TTL))
	}
	return time.Time{}
}

// rebuildInBackground returns at once. If it has no free slot, or fails, a later request tries again.
func (c *Cache[T]) rebuildInBackground(id uint64) {
	select {
	case c.background <- struct{}{}:
	default:
		return
	}
	go func() {
		defer func() { <-c.background }()
		_, err := c.rebuild(context.Background(), id)
		if err != nil && !errors.Is(err, errLockTaken) && !errors.Is(err, model.ErrRowBusy) {
			c.Log.Warn.Printf("cannot rebuild %s: %v", c.Key(id), err)
		}
	}()
}
