package lab

import (
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

const patternWrites, readEvery, flushEvery = 50, 10, 20

var (
	msPerWrite = text{en: "ms per write", zh: "每次写入耗时（毫秒）"}
	wastedSets = text{en: "wasted SETs", zh: "无效 SET 次数"}
	lostWrites = text{en: "lost writes", zh: "丢失的写入"}

	writerA = text{en: "writer A", zh: "写请求 A"}
	writerB = text{en: "writer B", zh: "写请求 B"}
)

func writePatterns() Experiment {
	return Experiment{
		name: "write-patterns", lessons: lessons("04"),
		title: text{en: "Who updates the cache?", zh: "缓存由谁来更新？"},
		setup: text{
			en: "One row is written 50 times, and read after every tenth write. Then two writers race, or Redis loses the entry. " +
				"A SET is wasted if the next write replaces it before anyone has read it.",
			zh: "对同一行写 50 次，每写十次读一次。然后让两个写请求并发，或者让 Redis 丢掉缓存。写入缓存后还没被读过就被覆盖，算一次无效 SET。",
		},
		variants: []variant{
			{name: text{en: "TTL only", zh: "只靠超时剔除"}, run: ttlOnly},
			{name: text{en: "double write", zh: "双写"}, run: doubleWrite},
			{name: text{en: "write-behind", zh: "异步写回"}, run: writeBehind},
			{name: text{en: "read/write-through (ours)", zh: "读写穿透（本项目）"}, cure: "service/cache/update.go", run: writeThrough},
		},
		figures: []text{staleReads, lostWrites, wastedSets, queries, msPerWrite},
		conclude: func(of []figures) text {
			return text{
				en: "A TTL alone gave %v stale reads. The double write gave %v, and wasted %v SETs. Write-behind ran %v queries, and lost %v writes. " +
					"Ours gave %v stale reads and lost %v writes, at %v ms a write, which includes its wait for the local tier's window.",
				zh: "只靠 TTL 读到旧值 %v 次；双写读到旧值 %v 次，还做了 %v 次无效 SET；异步写回查询 %v 次，但丢了 %v 次写入。" +
					"本项目读到旧值 %v 次、丢失写入 %v 次，代价是每次写入耗时 %v 毫秒，其中包含等待本地缓存失效的时间。",
			}.with(of[0][staleReads], of[1][staleReads], of[1][wastedSets], of[2][queries], of[2][lostWrites],
				of[3][staleReads], of[3][lostWrites], of[3][msPerWrite])
		},
	}
}

// ttlOnly leaves the entry to expire.
func ttlOnly(t *trial) {
	t.workload(func() { t.commit(writer, 1) })
	t.countLost()
}

// doubleWrite has the caller rewrite the entry after each write.
func doubleWrite(t *trial) {
	get := t.workload(func() { t.set(writer, t.commit(writer, 1)) })

	t.startTimeline()
	first := t.commit(writerA, 1)
	t.set(writerB, t.commit(writerB, 1))
	t.set(writerA, first)
	t.readOn(get)
	t.countLost()
}

// writeBehind writes only to Redis, and brings the database up to date now and then.
func writeBehind(t *trial) {
	current, unsaved := row{ID: 1, Version: 1}, 0
	get := t.workload(func() {
		current.Version++
		t.set(writer, current)
		t.acknowledge(current, nil)
		if unsaved++; unsaved == flushEvery {
			t.check(transactions{t: t, actor: writer, id: 1}.Transaction(t.ctx, func(tx *repo.Tx) error {
				_, err := t.update(tx, writer, 1, unsaved)
				return err
			}))
			unsaved = 0
		}
	})

	t.del(1)
	t.startTimeline()
	t.step(writer, text{en: "is told that v%d is written", zh: "被告知 v%d 已写入"}.with(current.Version))
	t.step(same("Redis"), text{en: "loses the entry before the next save", zh: "在下次写回之前丢了数据"})
	t.readOn(get)
	t.countLost()
}

// writeThrough has one component own both stores. It deletes the entry, and the next read loads it.
func writeThrough(t *trial) {
	write := t.productWriter()
	get := t.workload(func() { write(writer, 1) })

	t.startTimeline()
	t.beforeCommit = func() { t.meanwhile(func() { write(writerB, 1) }) }
	write(writerA, 1)
	t.readOn(get)
	t.countLost()
}

// workload returns its way to read. That is the product's in every variant, so they differ only in how they write.
func (t *trial) workload(write func()) lookup {
	get := t.through(t.product(cache.Mutex))
	t.read(get, 1)
	var writing time.Duration
	unread := false
	for i := 1; i <= patternWrites && t.ctx.Err() == nil; i++ {
		before, _ := t.peek(1)
		start := time.Now()
		write()
		writing += time.Since(start)
		after, hit := t.peek(1)
		if unread && after != before {
			t.count(wastedSets)
		}
		unread = hit && after != before
		if i%readEvery == 0 {
			t.read(get, 1)
			unread = false
		}
	}
	t.record(msPerWrite, writing.Seconds()*1000/patternWrites)
	return get
}

func (t *trial) countLost() {
	if rows, err := t.table.rows(t.ctx, []uint64{1}, model.PlainRead); t.must(err) {
		t.record(lostWrites, float64(t.newest(1)-rows[1].Version))
	}
}
