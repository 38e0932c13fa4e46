package seckill

import (
	"context"
	"sync"
	"time"

	"shopreview/model"
)

// jobTimeout is long enough to load the buyers of a very large sale. Each query and command has a shorter limit of its own.
const jobTimeout = 30 * time.Second

// shared lets a crowd of buyers share one run of a job, and its result. It is singleflight that remembers the last run.
type shared[T any] struct {
	mu   sync.Mutex
	last *run[T]
}

type run[T any] struct {
	started time.Time
	done    chan struct{} // closed when value and err are set
	value   T
	err     error
}

// since returns the result of a run that started no earlier than the given time. The job goes on even if ctx ends.
func (s *shared[T]) since(ctx context.Context, earliest time.Time, job func(context.Context) (T, error)) (value T, err error) {
	for {
		r := s.joinOrStart(earliest, job)
		if !r.finished() {
			select {
			case <-r.done:
			case <-ctx.Done():
				return value, model.ErrOverloaded.Because(ctx.Err())
			}
		}
		if !r.started.Before(earliest) {
			return r.value, r.err
		}
	}
}

// joinOrStart never has two runs going at once.
func (s *shared[T]) joinOrStart(earliest time.Time, job func(context.Context) (T, error)) *run[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil || s.last.started.Before(earliest) && s.last.finished() {
		r := &run[T]{started: time.Now(), done: make(chan struct{})}
		s.last = r
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), jobTimeout)
			defer cancel()
			r.value, r.err = job(ctx)
			close(r.done)
		}()
	}
	return s.last
}

func (r *run[T]) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}
