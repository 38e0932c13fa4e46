package lab

import (
	"time"

	"shopreview/service/cache"
)

func doubleCheck() Experiment {
	missTogether := func(without ...cache.Technique) func(*trial) {
		return func(t *trial) {
			t.queryTime = 30 * time.Millisecond
			t.crowd(30, 0, cache.Mutex, without...)
		}
	}
	return Experiment{
		name: "double-check", lessons: lessons("10, 12"),
		title: text{en: "The double check inside the lock", zh: "拿到锁之后的二次检查"},
		setup: text{
			en: "30 requests miss the same entry at once, and all try to take its lock. The query takes 30 ms.",
			zh: "30 个请求同时未命中同一个 key，一起去抢它的锁。这条查询耗时 30 毫秒。",
		},
		variants: []variant{
			{name: text{en: "lock, no double check", zh: "加锁，不做二次检查"}, run: missTogether(cache.DoubleCheck)},
			{name: text{en: "lock, double check", zh: "加锁，做二次检查"}, cure: "service/cache/mutex.go", run: missTogether()},
		},
		figures: []text{queries, p99}, overTime: true,
		conclude: func(of []figures) text {
			return text{
				en: "With the lock alone, the requests ran %v queries and took up to %v ms (p99). With the double check they ran %v, and took up to %v ms.",
				zh: "只加锁时，这些请求共查询 %v 次，最多耗时 %v 毫秒（p99）；加上二次检查后查询 %v 次，最多耗时 %v 毫秒。",
			}.with(of[0][queries], of[0][p99], of[1][queries], of[1][p99])
		},
	}
}
