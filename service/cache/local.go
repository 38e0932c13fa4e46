package cache

import (
	"context"
	"time"
)

// The local tier keeps copies of entries inside each process (多级缓存, lesson 08).
//
// A writer cannot reach into another process to delete a copy, and a message to that process can be lost.
// So the tier has two rules instead:
//
//   - A copy is valid for one Window from the moment when it was last known to be current.
//   - A writer replies only when one Window has passed since its commit.
//
// A request that follows the reply is therefore too late for every copy of the old row.
//
// A copy is known to be current when its fetch starts. Redis can then extend that moment, like a lease:
// it reports each key that changes, and if it answers a PING without having reported ours, the copy was
// still current when that PING was sent. A paused or cut-off process gets no answers, so its copies lapse.
const (
	Window      = 20 * time.Millisecond
	clockMargin = Window / 50 // for clocks that run at slightly different rates
)

// WaitForCopies returns when every copy that was made before a commit has lapsed, in every process.
func WaitForCopies(committed time.Time) { time.Sleep(Window + clockMargin - time.Since(committed)) }

// Invalidations is the connection on which Redis reports the keys that change.
type Invalidations interface {
	// NoteLookup keeps the PINGs going, as long as lookups come faster than one per Window.
	NoteLookup(now time.Time)
	// Pinging reports whether Redis has answered a PING lately.
	Pinging(now time.Time) bool
	// Slot returns the number under which the changes to a key are recorded.
	Slot(key string) int
	// CurrentAt returns the last moment when a key, fetched from Redis at the given time, is known to have been unchanged.
	CurrentAt(slot int, fetched time.Time) time.Time
}

type localCopy struct {
	JSON    []byte
	fetched time.Time     // when its fetch started
	lease   time.Duration // how long its entry had left in Redis at that time, and 0 if the copy has no lease
	slot    int           // where Invalidations records the changes to its key
}

func (c *Cache[T]) localCopy(id uint64, now time.Time) (entry Entry, valid bool) {
	if c.without(LocalTier) {
		return Entry{}, false
	}
	c.invalidations.NoteLookup(now)
	held, found := c.local.get(c.source.Name, id)
	if !found {
		return Entry{}, false
	}
	current := held.fetched
	if now.Sub(held.fetched) < held.lease {
		current = c.invalidations.CurrentAt(held.slot, held.fetched)
	}
	return Entry{JSON: held.JSON}, now.Sub(current) < Window
}

func (c *Cache[T]) keepLocalCopy(ctx context.Context, id uint64, answer Answer, fetched time.Time) {
	if c.without(LocalTier) || answer.isEmptyValue() && c.without(NullCaching) {
		return
	}
	held := localCopy{JSON: answer.JSON, fetched: fetched, slot: c.invalidations.Slot(c.Key(id))}
	// Redis reports changes only to its own keys, so a copy that came from the database gets no lease.
	// It may also report an expiry late, so we ask for the TTL, and end the lease when that runs out.
	if answer.Tier == FromRedis && c.invalidations.Pinging(fetched) {
		if answer.isHot() {
			held.lease = answer.Expires.Sub(fetched)
		} else {
			held.lease = c.redis.PTTL(ctx, c.Key(id)).Val()
		}
	}
	c.local.set(c.source.Name, id, held)
}
