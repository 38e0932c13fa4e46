package cache

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"shopreview/model"
	"shopreview/repo"
)

// Limits keep a flood, or a dead Redis, from reaching the database in full (lesson 08).
//
// All reads share the slots of Lookups. Lists may hold only some of those, and scans only some
// of the lists', so slow searches always leave room for rebuilds. Writes have slots of their own.
type Limits struct {
	Lookups, Lists, Scans, Writes *Limit
}

// NewLimits returns the limits of one process.
func NewLimits() *Limits {
	const readQueue, writeQueue = 400 * time.Millisecond, time.Second
	lookups := &Limit{slots: semaphore.NewWeighted(16), queue: readQueue}
	lists := &Limit{slots: semaphore.NewWeighted(10), queue: readQueue, within: lookups}
	scans := &Limit{slots: semaphore.NewWeighted(4), queue: readQueue, within: lists}
	return &Limits{lookups, lists, scans, &Limit{slots: semaphore.NewWeighted(8), queue: writeQueue}}
}

// Limit is a number of slots, and a short queue for them.
type Limit struct {
	Shed atomic.Int64 // callers that gave up in the queue

	slots  *semaphore.Weighted
	queue  time.Duration
	within *Limit
}

// do runs work in a slot of this limit and of each limit around it, or fails with ErrOverloaded.
func (l *Limit) do(ctx context.Context, work func() error) error {
	queued, cancel := context.WithTimeout(ctx, l.queue)
	defer cancel()
	for limit := l; limit != nil; limit = limit.within {
		if limit.slots.Acquire(queued, 1) != nil {
			l.Shed.Add(1)
			return model.ErrOverloaded
		}
		defer limit.slots.Release(1)
	}
	return work()
}

// Within runs a database read under a limit.
func Within[R any](ctx context.Context, limit *Limit, read func(context.Context) (R, error)) (result R, err error) {
	err = limit.do(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, repo.QueryTimeout)
		defer cancel()
		result, err = read(ctx)
		return err
	})
	return result, err
}

// Transaction runs a database write under its limit.
func (b *Backend) Transaction(ctx context.Context, work func(*repo.Tx) error) error {
	return b.Limits.Writes.do(ctx, func() error { return b.DB.Transaction(ctx, work) })
}
