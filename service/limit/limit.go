// Package limit caps how much work each process gives the database at once (限流, lesson 08).
//
// A flood of requests, or a dead Redis, therefore never reaches the database in full. The excess waits
// in a short queue, and is then rejected with 503. main hands these limits to the repo, which runs
// every query and every transaction under one of them.
package limit

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"shopreview/model"
)

const (
	readQueue  = 400 * time.Millisecond
	writeQueue = time.Second
)

// Limits are the limits of one process.
//
// All reads share the slots of Lookups. Lists may hold only some of those slots, and scans only some of
// the lists' slots, so that slow searches always leave room for rebuilds. Writes have slots of their own.
type Limits struct {
	Lookups, Lists, Scans *Reads
	Writes                *Writes
}

// New returns limits with all their slots free.
func New() *Limits {
	lookups := &Reads{slots: semaphore.NewWeighted(16)}
	lists := &Reads{slots: semaphore.NewWeighted(10), within: lookups}
	scans := &Reads{slots: semaphore.NewWeighted(4), within: lists}
	return &Limits{Lookups: lookups, Lists: lists, Scans: scans, Writes: newWrites()}
}

// Reads is a number of slots for one kind of query.
type Reads struct {
	Rejected atomic.Int64

	slots  *semaphore.Weighted
	within *Reads
}

// Do runs a query in a slot of this limit, and of each limit around it.
func (r *Reads) Do(ctx context.Context, query func() error) error {
	queued, cancel := context.WithTimeout(ctx, readQueue)
	defer cancel()
	for limit := r; limit != nil; limit = limit.within {
		if limit.slots.Acquire(queued, 1) != nil {
			r.Rejected.Add(1)
			return model.ErrOverloaded
		}
		defer limit.slots.Release(1)
	}
	return query()
}
