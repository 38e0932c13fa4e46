package cache

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"

	"shopreview/repo"
)

// GetMany returns those of the rows that exist. When all are cached, that takes one
// round trip to Redis, or one per shard. The misses share one query.
func (c *Cache[T]) GetMany(ctx context.Context, ids []uint64) (map[uint64]T, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	entries := c.Fill(ctx, ids...)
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

// Fill caches the rows that Redis lacks, and returns the entries that it found or loaded.
// It waits for nobody, and leaves out what it could not get.
func (c *Cache[T]) Fill(ctx context.Context, ids ...uint64) map[uint64]Entry {
	entries := make(map[uint64]Entry, len(ids))
	if c.Strategy != None {
		if missed := c.lookMany(ctx, ids, entries); len(missed) > 0 {
			c.rebuildMany(ctx, missed, entries)
		}
	}
	return entries
}

// lookMany adds what Redis has to entries, and returns the misses.
func (c *Cache[T]) lookMany(ctx context.Context, ids []uint64, entries map[uint64]Entry) (missed []uint64) {
	pipeline := c.Redis.Pipeline()
	replies := make([]*redis.StringCmd, len(ids))
	for i, id := range ids {
		replies[i] = pipeline.Get(ctx, c.Key(id))
	}
	_, _ = pipeline.Exec(ctx) // each command has its own error
	for i, id := range ids {
		entry, err := c.decode(replies[i], id)
		if errors.Is(err, errMiss) {
			missed = append(missed, id)
		} else if err == nil {
			entries[id] = entry
		}
		if entry.expired() {
			c.rebuildInBackground(id)
		}
	}
	return missed
}

// rebuildMany takes the steps of rebuild for many rows at once, and adds them to entries.
func (c *Cache[T]) rebuildMany(ctx context.Context, ids []uint64, entries map[uint64]Entry) {
	locks := make(map[uint64]*redsync.Mutex, len(ids))
	for _, id := range ids {
		if lock, err := c.tryLock(ctx, id); err == nil {
			locks[id] = lock
			defer unlock(ctx, lock)
		}
	}
	if ids = c.lookMany(ctx, slices.Sorted(maps.Keys(locks)), entries); len(ids) == 0 {
		return
	}
	loaded, _ := c.load(ctx, repo.Locking, ids...)
	for id, entry := range loaded {
		c.storeIfLocked(ctx, id, entry, locks[id])
		entries[id] = entry
	}
}
