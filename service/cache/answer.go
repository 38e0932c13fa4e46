package cache

import "sync/atomic"

// Answer is what a lookup found, and where.
type Answer struct {
	Entry
	Tier Tier
}

// Tier is the part of the system that gave an answer.
type Tier int

// The tiers, nearest first.
const (
	FromBloom    Tier = iota // the Bloom filter knew that there is no such row
	FromLocal                // another request's fetch, within the window
	FromRedis                // an entry in Redis
	FromExpired              // a hot key's entry, past its logical expiry
	FromRebuild              // the database, and Redis now has the entry
	FromDatabase             // the database, and nothing was stored
	tiers
)

func (t Tier) String() string {
	return [tiers]string{"bloom", "local", "redis", "redis-expired", "rebuild", "database"}[t]
}

// Stats count what a cache has done.
type Stats struct {
	Answers        [tiers]atomic.Int64
	Loads          atomic.Int64 // queries sent to the database
	LockWaits      atomic.Int64 // fetches that waited for someone else's rebuild
	RejectedStores atomic.Int64 // rebuilds that had lost their lock by the time they stored
}
