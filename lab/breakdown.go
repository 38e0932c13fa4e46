package lab

import (
	"time"

	"shopreview/service/cache"
)

func breakdown() Experiment {
	return Experiment{
		name: "breakdown", lessons: lessons("09–11"),
		title: text{en: "Breakdown: a hot key expires", zh: "缓存击穿：热点 key 过期"},
		setup: text{
			en: "A row is changed in SQL, and its entry expires. Then 200 requests for it reach four servers within 0.4 s. Its query takes 200 ms.",
			zh: "直接用 SQL 改掉一行数据，并让它的缓存过期。随后 0.4 秒内，有 200 个请求到达四台服务器。这条查询耗时 200 毫秒。",
		},
		variants: []variant{
			{name: text{en: "pass-through", zh: "直接查数据库"}, run: expireUnderLoad(cache.Passthrough)},
			{name: text{en: "mutex", zh: "互斥锁"}, cure: "service/cache/mutex.go", run: expireUnderLoad(cache.Mutex)},
			{name: text{en: "logical expiry", zh: "逻辑过期"}, cure: "service/cache/logical.go", run: expireUnderLoad(cache.Logical)},
		},
		figures: []text{queries, p99, staleReads}, overTime: true,
		conclude: func(of []figures) text {
			return text{
				en: "Pass-through ran %v queries. The mutex ran %v, and its requests waited up to %v ms (p99). " +
					"Logical expiry ran %v and answered within %v ms, and %v of its answers were the old row.",
				zh: "直接查数据库共查询 %v 次。互斥锁查询 %v 次，请求最多等待 %v 毫秒（p99）。逻辑过期查询 %v 次，%v 毫秒内就返回，其中 %v 次返回的是旧值。",
			}.with(of[0][queries], of[1][queries], of[1][p99], of[2][queries], of[2][p99], of[2][staleReads])
		},
	}
}

func expireUnderLoad(strategy cache.Strategy) func(*trial) {
	return func(t *trial) {
		c := t.product(strategy)
		_, err := c.Get(t.ctx, 1)
		t.must(err)
		t.commit(writer, 1)
		_, err = c.Expire(t.ctx, 1)
		t.must(err)
		t.queryTime = 200 * time.Millisecond
		t.crowd(200, 400*time.Millisecond, strategy)
	}
}
