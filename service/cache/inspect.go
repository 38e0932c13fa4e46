package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// These functions let a learner look at one key and remove it, through /admin/cache. No lookup uses them.

// Inspection is a row and its entry, side by side.
type Inspection[T any] struct {
	Key        string  `json:"key"`
	Value      *string `json:"value,omitempty"`      // nil if Redis has no entry
	TTLMs      int64   `json:"ttlMs,omitempty"`      // 0 if the entry has no TTL
	ExpireTime int64   `json:"expireTime,omitempty"` // a hot key's logical expiry, in epoch milliseconds
	Row        *T      `json:"row,omitempty"`        // nil if the database has no row
}

// Inspect changes nothing.
func (c *Cache[T]) Inspect(ctx context.Context, id uint64) (Inspection[T], error) {
	seen := Inspection[T]{Key: c.Key(id)}
	reply := c.redis.Get(ctx, seen.Key)
	if entry, err := c.decode(reply, id); errors.Is(err, model.ErrCacheDown) {
		return seen, err
	} else if entry.isHot() {
		seen.ExpireTime = entry.Expires.UnixMilli()
	}
	if reply.Err() == nil {
		seen.Value, seen.TTLMs = new(reply.Val()), max(c.redis.PTTL(ctx, seen.Key).Val().Milliseconds(), 0)
	}
	rows, err := c.source.Load(ctx, []uint64{id}, model.PlainRead)
	if row, found := rows[id]; found {
		seen.Row = &row
	}
	return seen, err
}

// Delete removes an entry from every tier, and reports whether Redis had it.
func (c *Cache[T]) Delete(ctx context.Context, id uint64) (existed bool, err error) {
	_, existed, err = c.deleteEntry(ctx, id)
	WaitForCopies(time.Now())
	return existed, err
}

var replaceScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) ~= ARGV[1] then return 0 end
redis.call("SET", KEYS[1], ARGV[2])
return 1`)

// Expire makes an entry expire now, and reports whether Redis had it. A hot key stays, past its logical expiry.
func (c *Cache[T]) Expire(ctx context.Context, id uint64) (existed bool, err error) {
	reply := c.redis.Get(ctx, c.Key(id))
	entry, _ := c.decode(reply, id)
	if !entry.isHot() {
		return c.Delete(ctx, id)
	}
	entry.Expires = time.Now()
	// The script replaces only an unchanged entry. A plain SET could bring back one that a write has just deleted.
	existed, err = replaceScript.Run(ctx, c.redis, []string{c.Key(id)}, reply.Val(), encodeHot(entry)).Bool()
	if err != nil {
		return false, model.ErrCacheDown.Because(err)
	}
	WaitForCopies(time.Now())
	return existed, nil
}
