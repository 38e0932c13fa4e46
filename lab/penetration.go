package lab

import (
	"context"
	"math/rand/v2"
	"time"

	"shopreview/model"
	"shopreview/service/cache"
)

func penetration() Experiment {
	const null, bloom = "service/cache/null.go", "service/cache/bloom.go"
	noDefence := func(t *trial) lookup { return t.naiveGet }
	nullCaching := func(t *trial) lookup { return t.through(t.product(t.source())) }
	return Experiment{
		Name: "penetration", Title: "Penetration: ids that do not exist", Lessons: "06–07",
		Setup: "500 requests in a second for rows that do not exist: first one id again and again, then a new id each time. " +
			"The Bloom filter's queries are mostly its check for new ids, at most 50 a second however large the flood.",
		variants: []variant{
			{"one id, no defence", "", absentIDs(1, noDefence)},
			{"one id, null caching", null, absentIDs(1, nullCaching)},
			{"one id, Bloom filter", bloom, absentIDs(1, bloomFilter)},
			{"random ids, no defence", "", absentIDs(1<<40, noDefence)},
			{"random ids, null caching", "", absentIDs(1<<40, nullCaching)},
			{"random ids, Bloom filter", bloom, absentIDs(1<<40, bloomFilter)},
		},
	}
}

// bloomFilter counts the filter's catch-ups as queries too. There is one per window, however large the flood.
func bloomFilter(t *trial) lookup {
	source := t.source()
	source.Bloom = cache.NewBloom(t.group(t.redis), func(ctx context.Context, after uint64, limit int) ([]model.RowID, error) {
		defer t.query()()
		return t.table.RowsFrom(ctx, after, limit)
	})
	t.check(source.Bloom.Refresh(t.ctx))
	return t.through(t.product(source))
}

func absentIDs(choices uint64, defence func(*trial) lookup) func(*trial) {
	return func(t *trial) {
		random := rand.New(rand.NewPCG(6, 7))
		ids, distinct := make([]uint64, 500), map[uint64]bool{}
		for i := range ids {
			ids[i] = scratchRows + 1 + random.Uint64N(choices)
			distinct[ids[i]] = true
		}
		get := defence(t)
		t.begin()
		t.traffic(len(ids), time.Second, func(i int) { t.read(get, ids[i]) })

		var keys int64
		for id := range distinct {
			keys += t.redis.Exists(t.ctx, t.key(id)).Val()
		}
		t.figure("Redis keys", float64(keys))
	}
}
