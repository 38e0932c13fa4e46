package cache

import (
	"encoding/json"
	"sync"
	"time"
)

// A list has no entry in Redis, because one write can change any page of it.
//
// Instead, identical list queries share one fetch, under the rules of local.go: a fetch may serve the requests
// that arrive within one Window of its start. Every write that can change a list must therefore call WaitForCopies.

// List is one page of rows. Several requests may hold it, so nobody may change it.
type List[T any] struct {
	Rows []T
	JSON func() ([]byte, error) // encodes the rows once, for all those requests
}

// NewList returns a List of the rows.
func NewList[T any](rows []T) List[T] {
	return List[T]{Rows: rows, JSON: sync.OnceValues(func() ([]byte, error) { return json.Marshal(rows) })}
}

// Lists shares the pages of one kind of query.
type Lists[Query comparable, T any] struct {
	options *Options
	fetches sharedFetches[Query, List[T]]
}

// NewLists returns a Lists that shares nothing if the group has no local tier.
func NewLists[Query comparable, T any](group *Group) *Lists[Query, T] {
	return &Lists[Query, T]{options: &group.Options}
}

// Get calls load, unless another request started the same query less than one Window ago.
func (l *Lists[Query, T]) Get(query Query, load func() ([]T, error)) (List[T], error) {
	fetch := func() (List[T], error) {
		rows, err := load()
		return NewList(rows), err
	}
	if l.options.without(LocalTier) {
		return fetch()
	}
	return l.fetches.share(query, fetch)
}

// sharedFetches is singleflight with a time limit. With ordinary singleflight:
//  1. A starts a slow query, which reads the old row.
//  2. A writer commits, waits one Window and replies.
//  3. B arrives, joins A's query, and gets the old row.
//
// Here B is too late for A's query, so it starts its own at once.
type sharedFetches[Key comparable, V any] struct {
	mu     sync.Mutex
	latest map[Key]*sharedFetch[V]
	pruned time.Time
}

type sharedFetch[V any] struct {
	started time.Time
	result  func() (V, error) // the first caller runs the fetch, and the others wait for it
}

func (s *sharedFetches[Key, V]) share(key Key, fetch func() (V, error)) (V, error) {
	s.mu.Lock()
	now := time.Now()
	if now.Sub(s.pruned) > 10*Window { // Nearly all of them have lapsed by now.
		s.latest, s.pruned = map[Key]*sharedFetch[V]{}, now
	}
	shared := s.latest[key]
	if shared == nil || now.Sub(shared.started) >= Window {
		shared = &sharedFetch[V]{started: now, result: sync.OnceValues(fetch)}
		s.latest[key] = shared
	}
	s.mu.Unlock()
	return shared.result()
}
