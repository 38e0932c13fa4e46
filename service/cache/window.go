package cache

import (
	"context"
	"sync"
	"time"

	"shopreview/model"
)

// The local tier (lesson 08), and the sharing of one fetch among simultaneous requests, are one rule:
//
//	A fetch may serve any request that arrives before the fetch's start plus Window.
//
// A writer replies only when a Window has passed since its commit. A request that follows
// the reply is therefore too late for every fetch that could have seen the old row.
// No replica has to be told about a write, so none can miss the message.
const (
	Window     = 20 * time.Millisecond
	writerWait = Window + Window/50 // the margin is for clocks that run at different rates
)

const maxFlights = 2048 // the size of the local tier

// window holds the latest fetch of each id.
type window[V any] struct {
	mu      sync.Mutex
	flights map[uint64]*flight[V]
}

// flight is one fetch, and its result once it has landed.
type flight[V any] struct {
	start time.Time
	done  chan struct{}
	value V
	err   error
}

// share returns the result of a fetch that may serve this request, and whether another request started it.
//
// fetch must land its flight, at once or later. It does not get the first caller's context,
// so that caller giving up does not fail the others.
func (w *window[V]) share(ctx context.Context, id uint64, fetch func(uint64, *flight[V])) (value V, shared bool, err error) {
	arrived := time.Now()
	for {
		f, mine := w.join(id, arrived)
		if mine {
			fetch(id, f)
		}
		if !f.landed() {
			select {
			case <-f.done:
			case <-ctx.Done():
				return value, false, model.ErrOverloaded.Because(ctx.Err())
			}
		}
		if f.serves(arrived) {
			return f.value, !mine, f.err
		}
		// That flight started too early for us. The next one cannot have.
	}
}

// join returns the flight to wait for, and whether it is a new one that the caller must start.
func (w *window[V]) join(id uint64, arrived time.Time) (*flight[V], bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if f := w.flights[id]; f != nil && (!f.landed() || f.err == nil && f.serves(arrived)) {
		return f, false
	}
	if w.flights == nil || len(w.flights) >= maxFlights {
		w.flights = make(map[uint64]*flight[V], len(w.flights)) // nearly all were past their window anyway
	}
	f := &flight[V]{start: time.Now(), done: make(chan struct{})}
	w.flights[id] = f
	return f, true
}

func (f *flight[V]) land(value V, err error) {
	f.value, f.err = value, err
	close(f.done)
}

func (f *flight[V]) serves(arrived time.Time) bool { return arrived.Sub(f.start) < Window }

func (f *flight[V]) landed() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}
