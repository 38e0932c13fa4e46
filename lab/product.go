package lab

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/model"
	"shopreview/service/cache"
)

// This file puts the product's own cache in front of a trial's table.

// lookup is a way to read a row. An absent row is the zero row.
type lookup func(id uint64) (row, error)

// group has the settings CACHE_STRATEGY and CACHE_WITHOUT. The local tier is always off,
// because it would answer some of the requests in place of the technique that is being shown.
func (t *trial) group(strategy cache.Strategy, without ...cache.Technique) *cache.Group {
	options := cache.Options{Strategy: strategy, Without: append(without, cache.LocalTier), TTL: time.Minute, NullTTL: time.Minute}
	return cache.NewGroup(options, t.redis, &redisconn.Invalidations{}, logging.Discard())
}

// source has no Bloom filter and no hot rows. A variant adds them if it is about them.
func (t *trial) source() cache.Source[row] {
	return cache.Source[row]{Name: t.name, Load: t.load, NotFound: model.ErrShopNotFound}
}

// product returns the cache of one server.
func (t *trial) product(strategy cache.Strategy, without ...cache.Technique) *cache.Cache[row] {
	return cache.New(t.group(strategy, without...), t.source())
}

func (t *trial) through(c *cache.Cache[row]) lookup {
	return func(id uint64) (r row, err error) {
		answer, err := c.Get(t.ctx, id)
		if errors.Is(err, model.ErrShopNotFound) {
			return r, nil
		} else if err != nil {
			return r, err
		}
		err = json.Unmarshal(answer.JSON, &r)
		return r, err
	}
}

// crowd sends n requests for row 1 to four servers, which share only Redis and the database.
func (t *trial) crowd(n int, period time.Duration, strategy cache.Strategy, without ...cache.Technique) {
	var servers [4]lookup
	for i := range servers {
		servers[i] = t.through(t.product(strategy, without...))
	}
	t.begin()
	t.traffic(n, period, func(i int) { t.read(servers[i%len(servers)], 1) })
}

// load is every variant's way to the database, so all are counted alike.
func (t *trial) load(ctx context.Context, ids []uint64, mode model.ReadMode) (rows map[uint64]row, err error) {
	err = t.limit(ctx, func() (err error) {
		defer t.query()()
		rows, err = t.table.rows(ctx, ids, mode)
		t.sleep(t.queryTime)
		return err
	})
	t.narrateSelect(mode, rows[ids[0]], err)
	t.fire(&t.afterLoad)
	return rows, err
}

// ttls returns the TTL of each entry that Redis has. It is negative if the entry has none.
func (t *trial) ttls(ids []uint64) map[uint64]time.Duration {
	pipeline, replies := t.redis.Pipeline(), map[uint64]*redis.DurationCmd{}
	for _, id := range ids {
		replies[id] = pipeline.PTTL(t.ctx, t.key(id))
	}
	_, err := pipeline.Exec(t.ctx)
	t.must(err)
	const noSuchKey = -2
	found := map[uint64]time.Duration{}
	for id, reply := range replies {
		if reply.Val() != noSuchKey {
			found[id] = reply.Val()
		}
	}
	return found
}
