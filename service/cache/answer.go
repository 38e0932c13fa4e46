package cache

import "sync/atomic"

// Answer is what a lookup found, and where it found it.
type Answer struct {
	Entry
	Tier Tier
}

// Tier is the part of the system that gave an answer.
type Tier int

// These are the tiers.
const (
	NoAnswer     Tier = iota // The lookup failed.
	FromBloom                // The Bloom filter knew that there is no such row.
	FromLocal                // This process had a copy.
	FromRedis                // Redis had the entry.
	FromExpired              // Redis had a hot key's entry, past its logical expiry.
	FromRebuild              // The database had it, and now Redis has it too.
	FromDatabase             // The database had it, and nothing was stored in Redis.
	tiers
)

func (t Tier) String() string {
	return [tiers]string{"", "bloom", "local", "redis", "redis-expired", "rebuild", "database"}[t]
}

// Stats count what a cache has done.
type Stats struct {
	Answers        [tiers]atomic.Int64
	Loads          atomic.Int64 // queries sent to the database
	LockWaits      atomic.Int64 // requests that waited for another request's rebuild
	RejectedStores atomic.Int64 // rebuilds that had lost their lock by the time they stored
}

// result counts an answer, and turns "there is no such row" into the source's error.
func (c *Cache[T]) result(answer Answer, err error) (Answer, error) {
	if err != nil {
		return Answer{}, err
	}
	c.Stats.Answers[answer.Tier].Add(1)
	if answer.isEmptyValue() {
		return answer, c.source.NotFound
	}
	return answer, nil
}
