package cache

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
	"github.com/tidwall/gjson"

	"shopreview/model"
)

// Entry is a row as Redis holds it. It has one of three layouts, and every strategy can read all three:
//
//	{"id":1,…}                             a row, which has a TTL
//	(an empty string)                      there is no such row: see null.go
//	{"data":{"id":1,…},"expireTime":…}     a hot row, which has no TTL: see logical.go
type Entry struct {
	JSON    []byte    // the row, exactly as the API sends it
	Expires time.Time // the logical expiry of a hot row, and zero for any other entry
}

var errMiss = errors.New("the entry is not in Redis")

// getFromRedis fails with errMiss if Redis has no entry, and with model.ErrCacheDown if Redis does not answer.
func (c *Cache[T]) getFromRedis(ctx context.Context, id uint64) (Entry, error) {
	return c.decode(c.redis.Get(ctx, c.Key(id)), id)
}

// decode treats any value that we would not have stored under this id as a miss, so that a rebuild replaces it.
func (c *Cache[T]) decode(reply *redis.StringCmd, id uint64) (Entry, error) {
	value, err := reply.Bytes()
	switch {
	case errors.Is(err, redis.Nil) || redis.HasErrorPrefix(err, "WRONGTYPE"):
		return Entry{}, errMiss
	case err != nil:
		return Entry{}, model.ErrCacheDown.Because(err)
	case len(value) == 0:
		return emptyValue, nil
	case c.isRow(value, id):
		return Entry{JSON: value}, nil
	}
	if entry, isHot := decodeHot(value); isHot && c.isRow(entry.JSON, id) {
		return entry, nil
	}
	return Entry{}, errMiss
}

func (c *Cache[T]) isRow(value []byte, id uint64) bool {
	var row *T
	hasID := c.source.List || gjson.GetBytes(value, "id").Raw == strconv.FormatUint(id, 10)
	return hasID && utf8.Valid(value) && json.Unmarshal(value, &row) == nil && row != nil
}

// load reads rows from the database in one query, and returns an entry for every id.
func (c *Cache[T]) load(ctx context.Context, mode model.ReadMode, ids ...uint64) (map[uint64]Entry, error) {
	c.Stats.Loads.Add(1)
	rows, err := c.source.Load(ctx, ids, mode)
	if err != nil {
		return nil, err // A failed query does not mean that the row is absent, so it is never cached.
	}
	entries := make(map[uint64]Entry, len(ids))
	for _, id := range ids {
		entries[id] = emptyValue
	}
	for id, row := range rows {
		encoded, err := json.Marshal(row)
		if err != nil {
			return nil, err
		}
		entries[id] = Entry{JSON: encoded, Expires: c.logicalExpiry(row)}
	}
	return entries, nil
}

// store writes an entry in its layout, and reports whether Redis now has it.
func (c *Cache[T]) store(ctx context.Context, id uint64, entry Entry, lock *redsync.Mutex) bool {
	switch {
	case entry.isEmptyValue():
		return c.storeEmptyValue(ctx, id, lock)
	case entry.isHot():
		return c.setIfLocked(ctx, id, encodeHot(entry), noTTL, lock)
	}
	return c.setIfLocked(ctx, id, entry.JSON, c.jitter(c.TTL), lock)
}
