package cache

import (
	"context"
	"errors"
	"time"

	"shopreview/model"
	"shopreview/repo"
)

const (
	lockWait = 600 * time.Millisecond // how long to wait for someone else's rebuild
	lockPoll = 20 * time.Millisecond
)

// rebuildOrWait answers a miss. Against breakdown (lessons 09 and 10), one request
// on one replica rebuilds the entry, and the others wait for it to appear.
func (c *Cache[T]) rebuildOrWait(ctx context.Context, id uint64) (Answer, error) {
	answer, err := c.rebuild(ctx, id)
	if errors.Is(err, errLockTaken) && c.Strategy != Passthrough {
		c.Stats.LockWaits.Add(1)
		giveUp := time.Now().Add(lockWait + c.RebuildDelay)
		for errors.Is(err, errLockTaken) && time.Now().Before(giveUp) {
			time.Sleep(lockPoll)
			if entry, err := c.look(ctx, id); err == nil {
				return Answer{entry, FromRedis}, nil
			}
			answer, err = c.rebuild(ctx, id) // the holder may have failed
		}
	}
	if errors.Is(err, errLockTaken) || errors.Is(err, model.ErrRowBusy) || errors.Is(err, model.ErrCacheDown) {
		return c.readDatabase(ctx, id)
	}
	return answer, err
}

// rebuild loads a row and stores its entry, unless someone else holds its lock.
func (c *Cache[T]) rebuild(ctx context.Context, id uint64) (Answer, error) {
	lock, err := c.tryLock(ctx, id)
	if err != nil {
		return Answer{}, err
	}
	defer unlock(ctx, lock)

	// The double check. Without it:
	//  1. A and B both miss.
	//  2. A locks, loads, stores and unlocks.
	//  3. B locks, and loads the row a second time.
	if entry, err := c.look(ctx, id); err == nil && !entry.expired() {
		return Answer{entry, FromRedis}, nil
	}

	// A locking read, which fails with ErrRowBusy while a writer holds the row. With a plain one:
	//  1. A writer updates the row and deletes the entry, but has not committed.
	//  2. We miss, read the old row, and store it.
	//  3. The writer commits. The old row stays cached until it expires.
	entries, err := c.load(ctx, repo.Locking, id)
	if err != nil {
		return Answer{}, err
	}
	time.Sleep(c.RebuildDelay)

	// The store checks that the lock is still ours. With a plain SET:
	//  1. We read the old row.
	//  2. A writer updates it, deletes the entry and our lock, and commits.
	//  3. We store the old row.
	if !c.storeIfLocked(ctx, id, entries[id], lock) {
		return Answer{entries[id], FromDatabase}, nil
	}
	return Answer{entries[id], FromRebuild}, nil
}
