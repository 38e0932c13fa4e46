// Package cache is the course's caching chapter: one cache for any kind of row, with a file per technique.
//
// Start at Get in this file for a read, and at Update in update.go for a write.
package cache

import (
	"context"
	"errors"
	"strconv"
	"time"

	"shopreview/model"
)

// Source describes one kind of row. The row's JSON must have an "id". Only Name, Load and NotFound are required.
type Source[T any] struct {
	Name     string // the entries are at cache:<Name>:<id>
	Load     func(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]T, error)
	NotFound error // what Get returns for an id that has no row

	HotFor func(T) time.Duration // the logical TTL of a hot row, and 0 for any other row
	Bloom  *Bloom
	List   bool // there is only one entry, cache:<Name>:list, which holds an array and has the id 0
}

// Cache caches the rows of one Source.
type Cache[T any] struct {
	*Group
	Stats Stats

	source Source[T]
}

// New returns a cache of the source's rows, and adds it to the group.
func New[T any](group *Group, source Source[T]) *Cache[T] {
	c := &Cache[T]{Group: group, source: source}
	group.Members[source.Name] = &c.Stats
	return c
}

// Get returns a row's JSON from the nearest tier that has it (lesson 02).
// If there is no such row, the error is Source.NotFound, and the Answer still says which tier knew that.
func (c *Cache[T]) Get(ctx context.Context, id uint64) (Answer, error) {
	if c.Strategy == None {
		return c.result(c.readDatabase(ctx, id))
	}
	started := time.Now()
	if entry, valid := c.localCopy(id, started); valid { // local.go
		return c.result(Answer{Entry: entry, Tier: FromLocal}, nil)
	}
	if c.source.Bloom.knowsAbsent(id, started) { // bloom.go
		return c.result(Answer{Tier: FromBloom}, nil)
	}

	var answer Answer
	entry, err := c.getFromRedis(ctx, id)
	switch {
	case err != nil && c.source.Bloom.confirmsAbsent(ctx, id): // Redis missed or failed, so the filter catches up and gets a second say.
		return c.result(Answer{Tier: FromBloom}, nil)
	case errors.Is(err, errMiss):
		answer, err = c.rebuildOrWait(ctx, id) // mutex.go
	case err != nil:
		answer, err = c.readDatabase(ctx, id) // degrade.go
	case entry.isEmptyValue():
		answer = notFoundInRedis // null.go
	case entry.logicallyExpired():
		answer = c.answerAndRebuild(id, entry) // logical.go
	default:
		answer = Answer{Entry: entry, Tier: FromRedis}
	}
	if err == nil {
		c.keepLocalCopy(ctx, id, answer, started) // local.go
	}
	return c.result(answer, err)
}

// Key returns the Redis key of a row's entry, such as cache:shop:1.
func (c *Cache[T]) Key(id uint64) string {
	if c.source.List {
		return KeyPrefix + c.source.Name + ":list"
	}
	return KeyPrefix + c.source.Name + ":" + strconv.FormatUint(id, 10)
}
