package cache

import (
	"math/rand/v2"
	"time"
)

// jitter adds up to 10% to a TTL, at random. It prevents a cache avalanche (缓存雪崩, lesson 08).
//
// Entries are often stored together, for example after a restart or a warm-up. With equal TTLs they
// would also expire together, and all their rebuilds would reach the database at the same moment.
func (c *Cache[T]) jitter(ttl time.Duration) time.Duration {
	if c.without(Jitter) {
		return ttl
	}
	return ttl + rand.N(ttl/10+1)
}
