package cache

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"shopreview/model"
)

// Logical expiry is the other cure for cache breakdown (逻辑过期, lesson 11).
//
// A hot key has no TTL, so it never goes missing under load. Its expiry is a time inside the value.
// After that time, requests still get the entry at once, while one of them rebuilds it in the background.
// Such an answer is old only if the row was changed in SQL, because Update deletes a hot key like any other.

const maxBackgroundRebuilds = 10 // like the size of the lesson's thread pool

func (e Entry) isHot() bool { return !e.Expires.IsZero() }

func (e Entry) logicallyExpired() bool { return e.isHot() && time.Now().After(e.Expires) }

// answerAndRebuild answers with the expired entry. If the rebuild has no free slot, or fails, a later request tries again.
// Many requests may get here together, but rebuild takes the lock, so only one of them runs the query.
func (c *Cache[T]) answerAndRebuild(id uint64, expired Entry) Answer {
	select {
	case c.background <- struct{}{}:
		go func() {
			defer func() { <-c.background }()
			_, err := c.rebuild(context.Background(), id, c.loadForRebuild)
			if err != nil && !errors.Is(err, errLockTaken) && !errors.Is(err, model.ErrRowBusy) {
				c.log.Warn.Printf("cannot rebuild %s: %v", c.Key(id), err)
			}
		}()
	default:
	}
	return Answer{Entry: expired, Tier: FromExpired}
}

// logicalExpiry returns the expiry of a row that has just been loaded. It is zero if the row is not hot.
func (c *Cache[T]) logicalExpiry(row T) time.Time {
	switch {
	case c.source.HotFor != nil && c.source.HotFor(row) > 0:
		return time.Now().Add(c.source.HotFor(row))
	case c.Strategy == Logical:
		return time.Now().Add(c.jitter(c.TTL))
	}
	return time.Time{}
}

func encodeHot(e Entry) []byte {
	return fmt.Appendf(nil, `{"data":%s,"expireTime":%d}`, e.JSON, e.Expires.UnixMilli())
}

func decodeHot(value []byte) (entry Entry, isHot bool) {
	data, expires := gjson.GetBytes(value, "data"), gjson.GetBytes(value, "expireTime")
	return Entry{JSON: []byte(data.Raw), Expires: time.UnixMilli(expires.Int())}, expires.Type == gjson.Number
}
