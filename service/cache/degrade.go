package cache

import (
	"context"

	"shopreview/model"
)

// Degrading keeps reads working when Redis is down, which is the other cause of a cache avalanche (lesson 08).
//
// A read then goes to the database. A write fails instead, because it cannot delete its entry.
// Two things outside this package make that safe and quick:
//
//   - The concurrency limits in service/limit keep the database from being flooded.
//   - The circuit breaker in internal/redisconn stops asking a dead Redis, so that nobody waits for its timeout.

// readDatabase answers without Redis. It holds no lock, so it must not store what it reads.
func (c *Cache[T]) readDatabase(ctx context.Context, id uint64) (Answer, error) {
	entries, err := c.load(ctx, model.PlainRead, id)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Entry: entries[id], Tier: FromDatabase}, nil
}
