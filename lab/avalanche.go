package lab

import (
	"maps"
	"slices"
	"time"

	"shopreview/service/cache"
)

const (
	avalancheKeys = 100
	avalancheTTL  = 10 * time.Second // Jitter adds up to a second to that.
)

func avalanche() Experiment {
	return Experiment{
		name: "avalanche", lessons: lessons("08"),
		title: text{en: "Avalanche: many keys go at once", zh: "缓存雪崩：大量 key 同时失效"},
		setup: text{
			en: "100 keys are each read ten times a second. Either they were cached together with a TTL of 10 s, or Redis starts empty. " +
				"To save you the wait, the lab takes the same time off every key's TTL.",
			zh: "100 个 key，每个每秒读十次。它们要么是同时写入缓存的（TTL 为 10 秒），要么 Redis 一开始就是空的。为了省去等待，实验把每个 key 的 TTL 减去了相同的时间。",
		},
		variants: []variant{
			{name: text{en: "equal TTLs", zh: "TTL 相同"}, run: func(t *trial) { t.expireTogether(cache.Jitter) }},
			{name: text{en: "jitter", zh: "TTL 加随机值"}, cure: "service/cache/jitter.go", run: func(t *trial) { t.expireTogether() }},
			{name: text{en: "cold start", zh: "冷启动"}, run: func(t *trial) { t.readAll(t.product(cache.Mutex), 4) }},
			{name: text{en: "warm-up", zh: "缓存预热"}, cure: "service/cache/warmup.go", run: warmUp},
		},
		figures: []text{queries, peak}, overTime: true,
		conclude: func(of []figures) text {
			return text{
				en: "The peak was %v queries a second with equal TTLs, and %v with jitter. A cold start ran %v queries, and a start with a warm-up ran %v.",
				zh: "TTL 相同时，峰值为每秒 %v 次查询；加上随机值后为每秒 %v 次。冷启动共查询 %v 次，先预热则是 %v 次。",
			}.with(of[0][peak], of[1][peak], of[2][queries], of[3][queries])
		},
	}
}

func (t *trial) expireTogether(without ...cache.Technique) {
	c, ids := t.product(cache.Mutex, without...), idRange(1, avalancheKeys)
	c.TTL = avalancheTTL
	if _, err := c.Fill(t.ctx, ids...); !t.must(err) {
		return
	}
	// The first key then expires between two rounds of reads.
	const firstExpiry = 2*tenth + tenth/2
	if ttls := t.ttls(ids); len(ttls) > 0 {
		skipped, pipeline := slices.Min(slices.Collect(maps.Values(ttls)))-firstExpiry, t.redis.Pipeline()
		for id, ttl := range ttls {
			pipeline.PExpire(t.ctx, t.key(id), ttl-skipped)
		}
		_, err := pipeline.Exec(t.ctx)
		t.must(err)
	}
	t.begin()
	t.readAll(c, 15)
}

// warmUp counts the warm-up's own queries.
func warmUp(t *trial) {
	c := t.product(cache.Mutex)
	_, err := c.WarmUp(t.ctx, idRange(1, avalancheKeys))
	t.must(err)
	t.readAll(c, 4)
}

// readAll reads every key once in each tenth of a second.
func (t *trial) readAll(c *cache.Cache[row], rounds int) {
	get := t.through(c)
	t.traffic(rounds, time.Duration(rounds)*tenth, func(int) {
		t.traffic(avalancheKeys, 0, func(i int) { t.read(get, uint64(i+1)) })
	})
}
