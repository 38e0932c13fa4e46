package cache

import (
	"context"
	"errors"
	"time"

	"shopreview/model"
)

// The mutex cures cache breakdown (缓存击穿, lessons 09 and 10).
//
// When a popular entry expires, every request misses until it has been rebuilt, and each would run the same query.
// So a request must take a lock in Redis first. One request on one server gets it, and the others wait.

const (
	lockWait  = 600 * time.Millisecond // how long a request waits for another request's rebuild
	lockRetry = 50 * time.Millisecond
)

// rebuildOrWait answers a miss.
func (c *Cache[T]) rebuildOrWait(ctx context.Context, id uint64) (Answer, error) {
	answer, err := c.rebuild(ctx, id, c.loadForRebuild)
	if errors.Is(err, errLockTaken) {
		// Under passthrough nobody waits, and every request runs the slow query. The lock only decides who may store.
		if c.Strategy == Passthrough {
			answer, err = c.readDatabase(ctx, id)
			time.Sleep(c.RebuildDelay)
			return answer, err
		}
		c.Stats.LockWaits.Add(1)
		giveUp := time.Now().Add(lockWait + c.RebuildDelay)
		for errors.Is(err, errLockTaken) && time.Now().Before(giveUp) {
			time.Sleep(lockRetry)
			answer, err = c.rebuild(ctx, id, c.loadForRebuild)
		}
	}
	// If we have waited too long, a writer holds the row, or Redis has failed, we can still answer this one request.
	if errors.Is(err, errLockTaken) || errors.Is(err, model.ErrRowBusy) || errors.Is(err, model.ErrCacheDown) {
		return c.readDatabase(ctx, id)
	}
	return answer, err
}

// rebuild makes one attempt to lock, look again, load and store. Every entry that we put in Redis gets there this way.
// load is loadForRebuild, except in batch.go, where many rebuilds share one query.
func (c *Cache[T]) rebuild(ctx context.Context, id uint64, load func(context.Context, uint64) (Entry, error)) (Answer, error) {
	lock, err := c.tryLock(ctx, id)
	locked := err == nil
	if locked {
		defer unlock(ctx, lock)
	} else if !errors.Is(err, errLockTaken) {
		return Answer{}, err
	}

	// The double check finds the entry if another request has rebuilt it since our miss. Without it:
	//  1. A and B both miss.
	//  2. A locks, loads, stores and unlocks.
	//  3. B locks, and loads the row a second time.
	// It is also how a waiting request finds the entry, so it runs even if we did not get the lock.
	if !c.without(DoubleCheck) {
		if entry, err := c.getFromRedis(ctx, id); err == nil && !entry.logicallyExpired() {
			return Answer{Entry: entry, Tier: FromRedis}, nil
		}
	}
	if !locked {
		return Answer{}, errLockTaken
	}

	entry, err := load(ctx, id)
	if err != nil {
		return Answer{}, err
	}

	// The store succeeds only if the lock is still ours (setIfLocked in lock.go). With a plain SET:
	//  1. We read the old row.
	//  2. A writer updates the row, deletes the entry and our lock, and commits.
	//  3. We store the old row, and it stays until it expires.
	if !c.store(ctx, id, entry, lock) {
		return Answer{Entry: entry, Tier: FromDatabase}, nil
	}
	return Answer{Entry: entry, Tier: FromRebuild}, nil
}

// rebuildRead is SELECT … FOR SHARE NOWAIT, which fails with ErrRowBusy while a writer holds the row. With a plain SELECT:
//  1. A writer updates the row and deletes the entry, but has not committed yet.
//  2. We miss, read the old row, and store it.
//  3. The writer commits. The old row stays in Redis until it expires.
const rebuildRead = model.LockingRead

func (c *Cache[T]) loadForRebuild(ctx context.Context, id uint64) (Entry, error) {
	entries, err := c.load(ctx, rebuildRead, id)
	if err != nil {
		return Entry{}, err
	}
	time.Sleep(c.RebuildDelay)
	return entries[id], nil
}
