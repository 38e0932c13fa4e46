// Package cache is one cache for any kind of row, with a file per technique.
//
// Start at Get below for a read, and at Update in update.go for a write.
package cache

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/repo"
)

// Strategy says what a request does while someone else rebuilds its entry.
type Strategy string

// The strategies.
const (
	None        Strategy = "none"        // there are no entries: every read goes to the database
	Passthrough Strategy = "passthrough" // it reads the database
	Mutex       Strategy = "mutex"       // it waits
	Logical     Strategy = "logical"     // every row is hot, so it answers with the expired entry
)

// Options are the settings of every cache.
type Options struct {
	Strategy     Strategy
	TTL, NullTTL time.Duration // the lifetimes of a row and of an empty marker, before jitter
	RebuildDelay time.Duration // the lessons' sleep, which makes a rebuild slow enough to watch
}

// Backend is what the caches of one process share.
type Backend struct {
	Options
	DB     *repo.DB
	Redis  redis.UniversalClient
	Limits *Limits
	Log    *logging.Log
}

// Source is a kind of row, whose JSON has an "id". Name, Load and Missing are all that it needs.
type Source[T any] struct {
	Name    string // entries are at cache:<Name>:<id>
	Load    func(ctx context.Context, ids []uint64, mode repo.ReadMode) (map[uint64]T, error)
	Missing error // what Get returns for an id that has no row

	HotFor func(T) time.Duration // the logical lifetime of a hot row, and 0 for the others
	Bloom  *Bloom
	List   bool // there is one entry, cache:<Name>:list, which holds an array and has id 0
}

// Cache caches the rows of one Source.
type Cache[T any] struct {
	*Backend
	Stats Stats

	source     Source[T]
	window     window[Answer]
	background chan struct{} // a slot for each background rebuild
}

// New returns a cache of source's rows.
func New[T any](backend *Backend, source Source[T]) *Cache[T] {
	return &Cache[T]{Backend: backend, source: source, background: make(chan struct{}, maxBackground)}
}

// Get returns a row's JSON. If the row does not exist, the Answer still says which tier knew that.
func (c *Cache[T]) Get(ctx context.Context, id uint64) (Answer, error) {
	answer, err := c.get(ctx, id)
	if err != nil {
		return Answer{}, err
	}
	c.Stats.Answers[answer.Tier].Add(1)
	if answer.absent() {
		return answer, c.source.Missing
	}
	return answer, nil
}

// get asks the tiers inside this process.
func (c *Cache[T]) get(ctx context.Context, id uint64) (Answer, error) {
	if c.Strategy == None {
		return c.readDatabase(ctx, id)
	}
	if c.source.Bloom.rejects(ctx, id) { // bloom.go
		return Answer{Tier: FromBloom}, nil
	}
	answer, shared, err := c.window.share(ctx, id, c.fetch) // window.go
	if shared {
		answer.Tier = FromLocal
	}
	return answer, err
}

// fetch asks Redis, and then the database, and lands the flight with the answer. Redis is quick, so the caller
// asks it. The rest can be slow, and others wait for it, so it gets a goroutine that outlasts the caller.
func (c *Cache[T]) fetch(id uint64, f *flight[Answer]) {
	ctx := context.Background()
	switch entry, err := c.look(ctx, id); {
	case errors.Is(err, errMiss):
		go func() { f.land(c.rebuildOrWait(ctx, id)) }() // mutex.go
	case err != nil:
		go func() { f.land(c.readDatabase(ctx, id)) }() // degrade.go
	case entry.expired():
		c.rebuildInBackground(id) // logical.go
		f.land(Answer{entry, FromExpired}, nil)
	default:
		f.land(Answer{entry, FromRedis}, nil)
	}
}

// Key is where a row's entry is, as in cache:shop:1.
func (c *Cache[T]) Key(id uint64) string {
	if c.source.List {
		return "cache:" + c.source.Name + ":list"
	}
	return "cache:" + c.source.Name + ":" + strconv.FormatUint(id, 10)
}
