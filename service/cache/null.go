package cache

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

// Null caching cures cache penetration (缓存穿透, lessons 06 and 07).
//
// A lookup of an id that has no row finds nothing to cache, so every such lookup would reach the database.
// We therefore cache the absence too, as an empty string. Update deletes that empty value when a row
// with the id is inserted, so a new row never hides behind it.
//
// An empty value helps only when the same id comes again. For ids that never repeat, see bloom.go.

var (
	emptyValue      = Entry{}
	notFoundInRedis = Answer{Entry: emptyValue, Tier: FromRedis}
)

func (e Entry) isEmptyValue() bool { return len(e.JSON) == 0 }

// storeEmptyValue is called when the query has succeeded and has found no row.
// The TTL is short, because anyone can make us store empty values by asking for made-up ids.
func (c *Cache[T]) storeEmptyValue(ctx context.Context, id uint64, lock *redsync.Mutex) (stored bool) {
	if c.without(NullCaching) {
		return false
	}
	return c.setIfLocked(ctx, id, []byte(""), c.jitter(c.NullTTL), lock)
}
