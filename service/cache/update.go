package cache

import (
	"context"
	"time"

	"shopreview/model"
	"shopreview/repo"
)

// Update changes a row and deletes its entry, in one transaction (lessons 04 and 05).
// write makes the change and returns the row's id, which an insert learns only then.
//
//	BEGIN;  UPDATE;  DEL entry lock;  COMMIT;  wait one window
//
// If Redis cannot delete, the change rolls back. Nothing in Redis has to happen after the
// commit, so the process may die at any step. The two races that this order leaves open
// are closed on the reader's side, in rebuild.
func (c *Cache[T]) Update(ctx context.Context, write func(*repo.Tx) (uint64, error)) (id uint64, err error) {
	var old Entry
	err = c.Transaction(ctx, func(tx *repo.Tx) error {
		if id, err = write(tx); err != nil {
			return err
		}
		old, err = c.evict(ctx, id)
		return err
	})
	if err != nil {
		return 0, err
	}
	windowPassed := time.After(writerWait) // by then no replica's local tier has the old row
	if old.hot() {
		_, _ = c.Fill(ctx, id) // or else the next read does
	}
	<-windowPassed
	return id, nil
}

// evict deletes an entry, and with it the lock of any rebuild that may have read the old row.
// It returns the entry that was there, if any.
func (c *Cache[T]) evict(ctx context.Context, id uint64) (Entry, error) {
	key := c.Key(id)
	both := c.Redis.Pipeline()
	before, deleted := both.Get(ctx, key), both.Del(ctx, key, lockKey(key))
	_, _ = both.Exec(ctx) // each command has its own error
	if err := deleted.Err(); err != nil {
		return Entry{}, model.ErrCacheDown.Because(err)
	}
	c.Log.Cache.Printf("DEL %s %s", key, lockKey(key))
	old, _ := c.decode(before, id)
	return old, nil
}
