package lab

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
	"shopreview/service/cache"
)

const (
	hotRows, otherRows = 20, 300
	entryBytes         = 8000
	roomForEntries     = 50
)

var (
	evictedKeys   = text{en: "keys evicted", zh: "被淘汰的 key"}
	hotKeysLost   = text{en: "hot keys lost", zh: "丢失的热点 key"}
	refusedWrites = text{en: "commands refused", zh: "被拒绝的命令"}
)

func eviction() Experiment {
	under := func(policy, cure string) variant {
		return variant{name: same(policy), cure: cure, run: func(t *trial) { t.withOwnRedis(func() { t.overfill(policy) }) }}
	}
	return Experiment{
		name: "eviction", lessons: lessons("04"),
		title: text{en: "Eviction: Redis is full", zh: "内存淘汰：Redis 写满了"},
		setup: text{
			en: "The lab starts a Redis of its own. It holds 20 hot keys, which have no TTL, and has room for about 50 more entries. " +
				"A crawler then reads 300 other rows, under each maxmemory-policy in turn.",
			zh: "实验会单独启动一个 Redis，里面有 20 个不设 TTL 的热点 key，剩余内存大约还能放 50 条缓存。然后让爬虫读取另外 300 行数据，比较不同的 maxmemory-policy。",
		},
		variants: []variant{under("noeviction", ""), under("allkeys-lru", ""), under("volatile-lru", "deploy/redis/redis.conf")},
		figures:  []text{refusedWrites, evictedKeys, hotKeysLost},
		conclude: func(of []figures) text {
			return text{
				en: "Under noeviction, Redis refused %v commands. Under allkeys-lru it lost %v of the 20 hot keys. " +
					"Under volatile-lru, which evicts only keys that have a TTL, it refused %v commands and lost %v hot keys.",
				zh: "noeviction 下，Redis 拒绝了 %v 条命令；allkeys-lru 下，20 个热点 key 丢了 %v 个。" +
					"volatile-lru 只淘汰带 TTL 的 key：拒绝 %v 条命令，丢失 %v 个热点 key。",
			}.with(of[0][refusedWrites], of[1][hotKeysLost], of[2][refusedWrites], of[2][hotKeysLost])
		},
	}
}

// overfill changes the settings of t.redis, so it must run only inside withOwnRedis.
func (t *trial) overfill(policy string) {
	t.redis.AddHook(spy(func(_ context.Context, cmd redis.Cmder) {
		if redis.IsOOMError(cmd.Err()) {
			t.count(refusedWrites)
		}
	}))
	get, hot := t.through(cache.New(t.group(cache.Mutex), t.largeRows())), idRange(1, hotRows)
	for _, id := range hot {
		_, err := get(id)
		t.must(err)
	}
	memory := t.info("Memory", "used_memory") + roomForEntries*entryBytes
	t.must(t.redis.ConfigSet(t.ctx, "maxmemory-policy", policy).Err())
	t.must(t.redis.ConfigSet(t.ctx, "maxmemory", strconv.Itoa(memory)).Err())

	t.begin()
	for _, id := range idRange(hotRows+1, otherRows) {
		t.read(get, id)
	}
	t.record(evictedKeys, float64(t.info("Stats", "evicted_keys")))
	t.record(hotKeysLost, float64(hotRows-len(t.ttls(hot))))
}

// largeRows is the trial's table, with large entries, and with the first rows hot.
func (t *trial) largeRows() cache.Source[row] {
	source := t.source()
	source.Load = func(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]row, error) {
		rows, err := t.load(ctx, ids, mode)
		for id, r := range rows {
			r.Padding = strings.Repeat(".", entryBytes)
			rows[id] = r
		}
		return rows, err
	}
	source.HotFor = func(r row) time.Duration {
		if r.ID <= hotRows {
			return time.Minute
		}
		return 0
	}
	return source
}

// info returns a number from Redis's INFO.
func (t *trial) info(section, name string) int {
	reply := redis.NewInfoCmd(t.ctx, "info", section)
	t.must(t.redis.Process(t.ctx, reply))
	number, err := strconv.Atoi(reply.Item(section, name))
	t.must(err)
	return number
}
