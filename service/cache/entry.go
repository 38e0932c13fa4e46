package cache

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/redis/go-redis/v9"
	"github.com/tidwall/gjson"

	"shopreview/model"
	"shopreview/repo"
)

// Entry is a row as Redis holds it. There are three layouts, and every strategy reads them all:
//
//	{"id":1,…}                             a row, until its TTL
//	(empty)                                no such row: null.go
//	{"data":{"id":1,…},"expireTime":…}     a hot row, with no TTL: logical.go
//
// The JSON goes to the client as it is, without being decoded and encoded again.
type Entry struct {
	JSON    []byte
	Expires time.Time // the logical expiry of a hot row; zero for the others
}

func (e Entry) encode() []byte {
	if e.hot() {
		return fmt.Appendf(nil, `{"data":%s,"expireTime":%d}`, e.JSON, e.Expires.UnixMilli())
	}
	return e.JSON
}

var errMiss = errors.New("not in Redis")

// look reads an entry from Redis.
func (c *Cache[T]) look(ctx context.Context, id uint64) (Entry, error) {
	return c.decode(c.Redis.Get(ctx, c.Key(id)), id)
}

// decode treats whatever we would not have stored under this id as a miss, so that it gets replaced.
func (c *Cache[T]) decode(reply *redis.StringCmd, id uint64) (Entry, error) {
	value, err := reply.Bytes()
	switch {
	case errors.Is(err, redis.Nil) || redis.HasErrorPrefix(err, "WRONGTYPE"):
		return Entry{}, errMiss
	case err != nil:
		return Entry{}, model.ErrCacheDown.Because(err)
	case len(value) == 0:
		return emptyMarker, nil
	case !utf8.Valid(value) || !gjson.ValidBytes(value):
		return Entry{}, errMiss
	}
	if row := gjson.Parse(reply.Val()); c.isRow(row, id) {
		return Entry{JSON: value}, nil
	} else if data, expires := row.Get("data"), row.Get("expireTime"); c.isRow(data, id) && expires.Type == gjson.Number {
		return Entry{[]byte(data.Raw), time.UnixMilli(expires.Int())}, nil
	}
	return Entry{}, errMiss
}

func (c *Cache[T]) isRow(value gjson.Result, id uint64) bool {
	if c.source.List {
		return value.IsArray()
	}
	found := value.Get("id")
	return found.Type == gjson.Number && found.Uint() == id
}

// load reads rows from the database in one query, and returns an entry for every id.
func (c *Cache[T]) load(ctx context.Context, mode repo.ReadMode, ids ...uint64) (map[uint64]Entry, error) {
	rows, err := Within(ctx, c.Limits.Lookups, func(ctx context.Context) (map[uint64]T, error) {
		c.Stats.Loads.Add(1)
		return c.source.Load(ctx, ids, mode)
	})
	if err != nil {
		return nil, err // a failure is not an absent row, and is never cached
	}
	entries := make(map[uint64]Entry, len(ids))
	for _, id := range ids {
		entries[id] = emptyMarker
	}
	for id, row := range rows {
		encoded, err := json.Marshal(row)
		if err != nil {
			return nil, err
		}
		entries[id] = Entry{encoded, c.logicalExpiry(row)}
	}
	return entries, nil
}

// ttl is how long Redis keeps an entry. 0 is for ever.
func (c *Cache[T]) ttl(entry Entry) time.Duration {
	switch {
	case entry.hot():
		return 0
	case entry.absent():
		return jitter(c.NullTTL)
	}
	return jitter(c.TTL)
}
