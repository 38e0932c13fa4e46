package lab

import (
	"context"
	"net"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/service/cache"
	"shopreview/service/limit"
)

var waitedForRedis = text{en: "waited for Redis", zh: "等待 Redis 超时的请求"}

func outage() Experiment {
	return Experiment{
		name: "outage", lessons: lessons("08"),
		title: text{en: "Outage: Redis is cut off", zh: "Redis 宕机：熔断与限流"},
		setup: text{
			en: "Redis stops answering, and a command times out after 200 ms. Four waves of 60 requests arrive, 0.3 s apart. Each query takes 40 ms.",
			zh: "Redis 不再应答，每条命令 200 毫秒后超时。请求分四批到达，每批 60 个，间隔 0.3 秒。每条查询耗时 40 毫秒。",
		},
		variants: []variant{
			{name: text{en: "no breaker, no limit", zh: "不熔断，不限流"}, run: func(t *trial) { t.cutOff(false) }},
			{name: text{en: "breaker and limit", zh: "熔断加限流"}, cure: "service/cache/degrade.go", run: func(t *trial) { t.cutOff(true) }},
		},
		figures: []text{waitedForRedis, median, atOnce}, overTime: true,
		conclude: func(of []figures) text {
			return text{
				en: "Unprotected, %v requests waited for the dead Redis, and the database ran %v queries at once. " +
					"With the circuit breaker %v waited, and with the concurrency limit it ran %v at once.",
				zh: "没有保护时，%v 个请求白等 Redis 超时，数据库最多同时执行 %v 条查询。加上熔断后有 %v 个请求等待；加上限流后最多同时执行 %v 条。",
			}.with(of[0][waitedForRedis], of[0][atOnce], of[1][waitedForRedis], of[1][atOnce])
		},
	}
}

// cutOff puts a port that never answers in the place of Redis, so the real one is not disturbed.
func (t *trial) cutOff(protected bool) {
	const waves, size = 4, 60
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if !t.must(err) {
		return
	}
	defer silent.Close()
	if t.redis, err = redisconn.Dial("redis://" + silent.Addr().String() + "?pool_size=500"); !t.must(err) {
		return
	}
	defer t.redis.Close()
	if protected {
		t.redis.AddHook(redisconn.NewBreaker(silent.Addr().String(), logging.Discard()))
		t.limit = limit.New().Lookups.Do
	}
	t.redis.AddHook(spy(func(_ context.Context, cmd redis.Cmder) { // It sees only what the breaker lets through.
		if cmd.Name() == "get" {
			t.count(waitedForRedis)
		}
	}))

	get := t.through(t.product(cache.Mutex))
	t.queryTime = 40 * time.Millisecond
	t.traffic(waves, waves*300*time.Millisecond, func(wave int) {
		t.traffic(size, 0, func(i int) { t.read(get, uint64(wave*size+i+1)) })
	})
}
