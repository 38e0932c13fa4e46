package cache

import (
	"math/rand/v2"
	"time"
)

// jitter lengthens a lifetime by up to 10%, against an avalanche (lesson 08).
//
// Entries that were stored together, after a restart or a warm-up, would otherwise expire
// together, and all their rebuilds would reach the database in the same moment.
func jitter(lifetime time.Duration) time.Duration {
	return lifetime + rand.N(lifetime/10+1)
}
