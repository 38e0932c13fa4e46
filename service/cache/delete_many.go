package cache

import (
	"context"

	"shopreview/model"
)

// DeleteMany deletes the entries and locks of many rows in one round trip, for a bulk insert.
// As in Update, call it before the COMMIT, and call WaitForCopies after it.
func (c *Cache[T]) DeleteMany(ctx context.Context, ids []uint64) error {
	pipeline := c.redis.Pipeline()
	for _, id := range ids {
		pipeline.Del(ctx, c.Key(id), lockKey(c.Key(id)))
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return model.ErrCacheDown.Because(err)
	}
	return nil
}
