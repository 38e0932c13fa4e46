package cache

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"shopreview/repo"
)

// GetMany returns those of the rows that exist. When all are cached, that takes one
// round trip to Redis, or one per shard. The misses share one query.
func (c *Cache[T]) GetMany(ctx context.Context, ids []uint64) (map[uint64]T, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	entries, _ := c.Fill(ctx, ids...) // what is left out is read plainly
	if rest := slices.DeleteFunc(ids, func(id uint64) bool { _, found := entries[id]; return found }); len(rest) > 0 {
		loaded, err := c.load(ctx, repo.Plain, rest...)
		if err != nil {
			return nil, err
		}
		maps.Copy(entries, loaded)
	}
	rows := make(map[uint64]T, len(entries))
	for id, entry := range entries {
		if entry.absent() {
			continue
		}
		var row T
		if err := json.Unmarshal(entry.JSON, &row); err != nil {
			return nil, err
		}
		rows[id] = row
	}
	return rows, nil
}

// Fill caches the rows that Redis lacks, and returns the entries that it now has.
// It waits for nobody's lock. The error is one reason why a row is left out.
func (c *Cache[T]) Fill(ctx context.Context, ids ...uint64) (map[uint64]Entry, error) {
	entries := make(map[uint64]Entry, len(ids))
	if c.Strategy == None {
		return entries, nil
	}
	missed, err := c.lookMany(ctx, ids, entries)
	if len(missed) > 0 {
		err = cmp.Or(c.rebuildMany(ctx, missed, entries), err)
	}
	return entries, err
}

// lookMany adds what Redis has to entries, and returns the misses.
func (c *Cache[T]) lookMany(ctx context.Context, ids []uint64, entries map[uint64]Entry) (missed []uint64, failure error) {
	pipeline := c.Redis.Pipeline()
	replies := make([]*redis.StringCmd, len(ids))
	for i, id := range ids {
		replies[i] = pipeline.Get(ctx, c.Key(id))
	}
	_, _ = pipeline.Exec(ctx) // each command has its own error
	for i, id := range ids {
		switch entry, err := c.decode(replies[i], id); {
		case errors.Is(err, errMiss):
			missed = append(missed, id)
		case err != nil:
			failure = err
		case entry.expired():
			c.rebuildInBackground(id)
			fallthrough
		default:
			entries[id] = entry
		}
	}
	return missed, failure
}

// rebuildMany takes the steps of rebuild for many rows at once, and adds those it stores to entries.
func (c *Cache[T]) rebuildMany(ctx context.Context, ids []uint64, entries map[uint64]Entry) error {
	var mu sync.Mutex
	locks := make(map[uint64]*redsync.Mutex, len(ids))
	together(ids, func(id uint64) {
		if lock, err := c.tryLock(ctx, id); err == nil {
			mu.Lock()
			defer mu.Unlock()
			locks[id] = lock
		}
	})
	locked := slices.Sorted(maps.Keys(locks))
	defer together(locked, func(id uint64) { unlock(ctx, locks[id]) })

	missed, err := c.lookMany(ctx, locked, entries)
	if len(missed) == 0 {
		return err
	}
	loaded, err := c.load(ctx, repo.Locking, missed...)
	if err != nil {
		return err
	}
	together(missed, func(id uint64) {
		if c.storeIfLocked(ctx, id, loaded[id], locks[id]) {
			mu.Lock()
			defer mu.Unlock()
			entries[id] = loaded[id]
		}
	})
	return nil
}

// together takes a step for a page of ids at the same time, so that it costs one wait for Redis and not ten.
func together(ids []uint64, step func(id uint64)) {
	var steps errgroup.Group
	steps.SetLimit(10)
	for _, id := range ids {
		steps.Go(func() error { step(id); return nil })
	}
	_ = steps.Wait()
}
