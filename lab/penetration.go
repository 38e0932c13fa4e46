package lab

import (
	"context"
	"math/rand/v2"
	"time"

	"shopreview/model"
	"shopreview/service/cache"
)

var redisKeys = text{en: "Redis keys", zh: "Redis key 数量"}

func penetration() Experiment {
	const null, bloom = "service/cache/null.go", "service/cache/bloom.go"
	const oneID, randomIDs = 1, 1 << 40
	const noNull, noBloom = cache.NullCaching, cache.BloomFilter // what a variant runs without
	return Experiment{
		name: "penetration", lessons: lessons("06–07"),
		title: text{en: "Penetration: ids that do not exist", zh: "缓存穿透：查询不存在的 id"},
		setup: text{
			en: "500 requests in one second ask for rows that do not exist: first one id again and again, then a new id each time. " +
				"The Bloom filter's queries are its checks for new rows, at most 50 a second, and the ten lookups a second that it lets through.",
			zh: "一秒内发出 500 个请求，查询不存在的数据：先反复查同一个 id，再每次换一个 id。" +
				"布隆过滤器的查询有两个来源：检查有没有新增数据（每秒最多 50 次），以及每秒放行的十个请求。",
		},
		variants: []variant{
			{name: text{en: "one id, no defence", zh: "同一个 id，无防护"}, run: absentIDs(oneID, noNull, noBloom)},
			{name: text{en: "one id, null caching", zh: "同一个 id，缓存空值"}, cure: null, run: absentIDs(oneID, noBloom)},
			{name: text{en: "one id, Bloom filter", zh: "同一个 id，布隆过滤器"}, cure: bloom, run: absentIDs(oneID, noNull)},
			{name: text{en: "random ids, no defence", zh: "随机 id，无防护"}, run: absentIDs(randomIDs, noNull, noBloom)},
			{name: text{en: "random ids, null caching", zh: "随机 id，缓存空值"}, run: absentIDs(randomIDs, noBloom)},
			{name: text{en: "random ids, Bloom filter", zh: "随机 id，布隆过滤器"}, cure: bloom, run: absentIDs(randomIDs, noNull)},
		},
		figures: []text{queries, redisKeys},
		conclude: func(of []figures) text {
			return text{
				en: "For one id, null caching took the queries from %v to %v. For random ids it still ran %v queries and left %v empty values in Redis, " +
					"while the Bloom filter ran %v and left %v.",
				zh: "反复查同一个 id 时，缓存空值把查询从 %v 次变为 %v 次。换成随机 id 后，它仍查询了 %v 次，还在 Redis 里留下 %v 个空值；" +
					"布隆过滤器查询了 %v 次，留下 %v 个。",
			}.with(of[0][queries], of[1][queries], of[4][queries], of[4][redisKeys], of[5][queries], of[5][redisKeys])
		},
	}
}

func absentIDs(choices uint64, without ...cache.Technique) func(*trial) {
	return func(t *trial) {
		group, source := t.group(cache.Mutex, without...), t.source()
		source.Bloom = cache.NewBloom(group, func(ctx context.Context, from uint64, limit int) ([]model.RowID, error) {
			defer t.query()() // The filter's catch-ups are queries too.
			return t.table.rowsFrom(ctx, from, limit)
		})
		if !t.must(source.Bloom.Refresh(t.ctx)) {
			return
		}
		random := rand.New(rand.NewPCG(6, 7))
		ids := make([]uint64, 500)
		for i := range ids {
			ids[i] = tableRows + 1 + random.Uint64N(choices)
		}
		get := t.through(cache.New(group, source))
		t.begin()
		t.traffic(len(ids), time.Second, func(i int) { t.read(get, ids[i]) })
		t.record(redisKeys, float64(len(t.ttls(ids))))
	}
}
