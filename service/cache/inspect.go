package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
	"shopreview/repo"
)

// Ways to look at one key and to remove it, for following a row through the cache. No lookup uses this file.

// Inspection is a row and its entry, side by side.
type Inspection[T any] struct {
	Key        string  `json:"key"`
	Value      *string `json:"value,omitempty"`      // nil if Redis has no entry
	TTLMs      int64   `json:"ttlMs,omitempty"`      // 0 if it has no TTL
	ExpireTime int64   `json:"expireTime,omitempty"` // a hot key's logical expiry, in epoch milliseconds
	Row        *T      `json:"row,omitempty"`        // nil if the database has no row
}

// Inspect changes nothing.
func (c *Cache[T]) Inspect(ctx context.Context, id uint64) (Inspection[T], error) {
	seen := Inspection[T]{Key: c.Key(id)}
	reply := c.Redis.Get(ctx, seen.Key)
	if entry, err := c.decode(reply, id); errors.Is(err, model.ErrCacheDown) {
		return seen, err
	} else if entry.hot() {
		seen.ExpireTime = entry.Expires.UnixMilli()
	}
	if reply.Err() == nil {
		seen.Value, seen.TTLMs = new(reply.Val()), max(c.Redis.PTTL(ctx, seen.Key).Val().Milliseconds(), 0)
	}
	rows, err := Within(ctx, c.Limits.Lookups, func(ctx context.Context) (map[uint64]T, error) {
		return c.source.Load(ctx, []uint64{id}, repo.Plain)
	})
	if row, found := rows[id]; found {
		seen.Row = &row
	}
	return seen, err
}

// Delete removes an entry, on every tier.
func (c *Cache[T]) Delete(ctx context.Context, id uint64) error {
	defer time.Sleep(writerWait)
	_, err := c.evict(ctx, id)
	return err
}

var replaceScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("SET", KEYS[1], ARGV[2]) end
return 0`)

// Expire ends an entry's lifetime now. A hot key stays, past its logical expiry; any other goes.
func (c *Cache[T]) Expire(ctx context.Context, id uint64) error {
	reply := c.Redis.Get(ctx, c.Key(id))
	entry, _ := c.decode(reply, id)
	if !entry.hot() {
		return c.Delete(ctx, id)
	}
	defer time.Sleep(writerWait)
	entry.Expires = time.Now()
	// Only if it is unchanged: otherwise this could bring back an entry that a write has just deleted.
	return model.ErrCacheDown.Because(replaceScript.Run(ctx, c.Redis, []string{c.Key(id)}, reply.Val(), entry.encode()).Err())
}
