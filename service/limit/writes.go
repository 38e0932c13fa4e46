package limit

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"shopreview/model"
)

// A transaction holds its slot while it waits for a lock in the database. If the writers of one locked row,
// or of one locked table, could take every slot, they would block all other writes. So they get only a share.
const (
	writeSlots    = 8
	slotsPerTable = 6
	slotsPerRow   = 1
)

// Writes is the limit on transactions.
type Writes struct {
	Rejected atomic.Int64

	mu    sync.Mutex
	inUse map[target]*share
}

// target is a row, a whole table (with id 0), or the whole database (with no table either).
type target struct {
	table string
	id    uint64
}

type share struct {
	slots *semaphore.Weighted
	users int // the transactions that hold a slot or wait for one
}

func newWrites() *Writes { return &Writes{inUse: map[target]*share{}} }

// Do runs a transaction that changes the given row. The id of a new row is 0.
func (w *Writes) Do(ctx context.Context, table string, id uint64, transaction func() error) error {
	queued, cancel := context.WithTimeout(ctx, writeQueue)
	defer cancel()
	targets := []target{{table: table, id: id}, {table: table}, {}}
	if id == 0 {
		targets = targets[1:]
	}
	for _, t := range targets {
		slots := w.join(t)
		defer w.leave(t)
		if slots.Acquire(queued, 1) != nil {
			w.Rejected.Add(1)
			return model.ErrOverloaded
		}
		defer slots.Release(1)
	}
	return transaction()
}

func (t target) slots() int64 {
	switch {
	case t.id != 0:
		return slotsPerRow
	case t.table != "":
		return slotsPerTable
	}
	return writeSlots
}

func (w *Writes) join(t target) *semaphore.Weighted {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inUse[t] == nil {
		w.inUse[t] = &share{slots: semaphore.NewWeighted(t.slots())}
	}
	w.inUse[t].users++
	return w.inUse[t].slots
}

func (w *Writes) leave(t target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inUse[t].users--; w.inUse[t].users == 0 {
		delete(w.inUse, t)
	}
}
