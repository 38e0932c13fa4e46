package cache

import (
	"context"
	"time"

	"shopreview/model"
)

// Transactor runs work between BEGIN and COMMIT, and rolls back if work returns an error. Ours is in repo/transaction.go.
type Transactor[Tx any] interface {
	Transaction(ctx context.Context, work func(Tx) error) error
}

// Update changes a row and deletes its entry, in one transaction (lessons 04 and 05):
//
//	BEGIN;  UPDATE or INSERT;  DEL entry lock;  COMMIT;  wait one window
//
// write makes the change. It returns the row's id, because an insert does not know its id beforehand.
//
// If Redis cannot delete the entry, the change is rolled back. Nothing has to happen in Redis after the commit,
// so the process may die at any step. This order still leaves two races open, and mutex.go closes both: a reader
// can come between the DEL and the COMMIT, or it can read before the UPDATE and store after the DEL.
func (c *Cache[T]) Update[Tx any](ctx context.Context, db Transactor[Tx], write func(Tx) (uint64, error)) (id uint64, err error) {
	var old Entry
	err = db.Transaction(ctx, func(tx Tx) error {
		if id, err = write(tx); err != nil {
			return err
		}
		old, _, err = c.deleteEntry(ctx, id)
		return err
	})
	if err != nil {
		return 0, err
	}
	committed := time.Now()
	if old.isHot() {
		_, _ = c.Fill(ctx, id) // A hot key should never be missing. If this fails, the next read rebuilds it.
	}
	WaitForCopies(committed) // Other servers may still have the old row in their local tier.
	return id, nil
}

// deleteEntry deletes an entry, and with it the lock of any rebuild that may have read the old row.
// The GET only tells Update whether the key was hot.
func (c *Cache[T]) deleteEntry(ctx context.Context, id uint64) (old Entry, existed bool, err error) {
	key := c.Key(id)
	pipeline := c.redis.Pipeline()
	before, deleted := pipeline.Get(ctx, key), pipeline.Del(ctx, key, lockKey(key))
	_, _ = pipeline.Exec(ctx) // Each command has its own error.
	if err := deleted.Err(); err != nil {
		return Entry{}, false, model.ErrCacheDown.Because(err)
	}
	c.log.Cache.Printf("DEL %s %s", key, lockKey(key))
	old, _ = c.decode(before, id)
	return old, before.Err() == nil, nil
}
