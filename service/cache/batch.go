package cache

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// GetMany returns those of the rows that exist. It takes one round trip to Redis, and one query for all the misses.
func (c *Cache[T]) GetMany(ctx context.Context, ids []uint64) (map[uint64]T, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	entries := c.fillInTime(ctx, slices.Clone(ids)) // Whatever it leaves out is read from the database below.
	if rest := slices.DeleteFunc(ids, func(id uint64) bool { _, found := entries[id]; return found }); len(rest) > 0 {
		loaded, err := c.load(ctx, model.PlainRead, rest...)
		if err != nil {
			return nil, err
		}
		maps.Copy(entries, loaded)
	}
	rows := make(map[uint64]T, len(entries))
	for id, entry := range entries {
		if entry.isEmptyValue() {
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

// fillInTime waits for Fill only as long as Get waits for a rebuild, so that a slow Redis cannot use up the request's time.
// Fill then goes on in the background, for the requests that follow.
func (c *Cache[T]) fillInTime(ctx context.Context, ids []uint64) map[uint64]Entry {
	filled := make(chan map[uint64]Entry, 1)
	go func() {
		entries, _ := c.Fill(context.WithoutCancel(ctx), ids...)
		filled <- entries
	}()
	select {
	case entries := <-filled:
		return entries
	case <-time.After(lockWait):
		return map[uint64]Entry{}
	}
}

// Fill rebuilds the entries that Redis lacks, and returns the entries that it now has.
// It does not wait for anyone's lock. The error is one of the reasons why an entry is left out.
func (c *Cache[T]) Fill(ctx context.Context, ids ...uint64) (entries map[uint64]Entry, failure error) {
	entries = make(map[uint64]Entry, len(ids))
	if c.Strategy == None {
		return entries, nil
	}
	pipeline := c.redis.Pipeline()
	replies := make([]*redis.StringCmd, len(ids))
	for i, id := range ids {
		replies[i] = pipeline.Get(ctx, c.Key(id))
	}
	_, _ = pipeline.Exec(ctx) // Each command has its own error.

	var missed []uint64
	for i, id := range ids {
		switch entry, err := c.decode(replies[i], id); {
		case errors.Is(err, errMiss):
			missed = append(missed, id)
		case err != nil:
			failure = err
		case entry.logicallyExpired():
			entries[id] = c.answerAndRebuild(id, entry).Entry
		default:
			entries[id] = entry
		}
	}
	return entries, errors.Join(failure, c.rebuildTogether(ctx, missed, entries))
}

// rebuildTogether runs the rebuild of mutex.go for each id at the same time, and adds what is stored to entries.
// When every rebuild has either asked for its row or ended, one query loads all the rows.
func (c *Cache[T]) rebuildTogether(ctx context.Context, ids []uint64, entries map[uint64]Entry) (failure error) {
	var mu sync.Mutex
	var wanted []uint64
	var undecided, rebuilds sync.WaitGroup
	undecided.Add(len(ids))
	loadAll := sync.OnceValues(func() (map[uint64]Entry, error) {
		undecided.Wait()
		return c.load(ctx, rebuildRead, slices.Sorted(slices.Values(wanted))...)
	})
	for _, id := range ids {
		rebuilds.Go(func() {
			decided := sync.OnceFunc(undecided.Done)
			answer, err := c.rebuild(ctx, id, func(context.Context, uint64) (Entry, error) {
				mu.Lock()
				wanted = append(wanted, id)
				mu.Unlock()
				decided()
				loaded, err := loadAll()
				return loaded[id], err
			})
			decided()
			mu.Lock()
			defer mu.Unlock()
			if err == nil && answer.Tier != FromDatabase {
				entries[id] = answer.Entry
			} else if err != nil && !errors.Is(err, errLockTaken) {
				failure = err
			}
		})
	}
	rebuilds.Wait()
	return failure
}
