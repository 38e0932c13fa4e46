package seckill

import (
	"context"
	"slices"
	"sync"

	"shopreview/model"
)

// A buyer waits for the COMMIT. The course replies as soon as Redis has admitted the buyer, and then:
//
//  1. A is admitted, and is given an order id.
//  2. Redis restarts before the consumer has read A's entry.
//  3. A's order never reaches the database.
//
// Waiting is cheap, because the buyers who arrive during one transaction all share the next one (group commit).
// No timer is involved: a lone buyer is stored at once, and the batches grow with the crowd.

// queue holds the buyers who are waiting for the next transaction.
type queue struct {
	mu       sync.Mutex
	waiting  []buyer
	draining bool
}

type buyer struct {
	entry
	ctx     context.Context
	verdict chan error
}

// storeInNextBatch returns nil when the order is in the database.
func (s *sale) storeInNextBatch(ctx context.Context, admitted entry) error {
	me := buyer{entry: admitted, ctx: ctx, verdict: make(chan error, 1)}
	if first := s.queue.add(me); first {
		go s.drain()
	}
	select {
	case verdict := <-me.verdict:
		return verdict
	case <-ctx.Done():
		return model.ErrOrderDelayed.Because(ctx.Err())
	}
}

// drain stores one batch after another, until nobody is waiting.
func (s *sale) drain() {
	for batch := s.queue.take(); len(batch) > 0; batch = s.queue.take() {
		entries := make([]entry, len(batch))
		for i, waiting := range batch {
			entries[i] = waiting.entry
		}
		verdicts, decided := s.storeEntries(entries)
		for i, waiting := range batch {
			waiting.verdict <- verdicts[i]
		}
		go s.removeEntries(decided) // The next batch need not wait for Redis.
	}
}

// add reports whether the caller has to start draining the queue.
func (q *queue) add(waiting buyer) (first bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, waiting)
	first, q.draining = !q.draining, true
	return first
}

// take returns the next batch. It leaves out the buyers who have given up, whose orders consumer.go will store.
func (q *queue) take() (batch []buyer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(waiting buyer) bool { return waiting.ctx.Err() != nil })
	size := min(len(q.waiting), maxBatch)
	batch, q.waiting, q.draining = q.waiting[:size], q.waiting[size:], size > 0
	return batch
}
