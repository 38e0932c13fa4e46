package lab

import (
	"math/rand/v2"
	"time"

	"shopreview/model"
	"shopreview/service/cache"
)

const (
	unforcedWrites = 100
	secondDelete   = 50 * time.Millisecond
)

var leftStale = text{en: "unforced: stale writes of 100", zh: "不干预：100 次写入留下的旧值"}

func updateOrder() Experiment {
	return Experiment{
		name: "update-order", lessons: lessons("04–05"),
		title: text{en: "Update and delete: in which order?", zh: "先删缓存，还是先更新数据库？"},
		setup: text{
			en: "One writer and one reader are forced into the race that breaks each design, and ten more reads show what stayed in Redis. " +
				"Then nothing is forced: 100 rows, half of them cached, are each written once while five readers arrive at random. " +
				"A write is stale if it leaves the old row in Redis.",
			zh: "先强制一写一读按最不利的顺序交错，再读十次，看 Redis 里留下了什么。" +
				"然后不加干预：100 行数据（一半已缓存）各写一次，同时各有五个读请求随机到达，统计有多少次写入把旧值留在了 Redis 里。",
		},
		variants: []variant{
			{name: text{en: "delete, then update", zh: "先删缓存，再更新数据库"}, run: deleteThenUpdate},
			{name: text{en: "update, then delete in the transaction", zh: "先更新，在事务内删缓存"}, run: deleteInTransaction},
			{name: text{en: "delete after commit", zh: "提交之后再删缓存"}, run: deleteAfterCommit},
			{name: text{en: "delayed double delete", zh: "延迟双删"}, run: delayedDoubleDelete},
			{name: text{en: "ours, reader before the commit", zh: "本项目：提交前有人来读"}, cure: "service/cache/mutex.go", run: oursWithEarlyReader},
			{name: text{en: "ours, slow reader", zh: "本项目：读请求很慢"}, cure: "service/cache/lock.go", run: oursWithSlowReader},
		},
		figures: []text{staleReads, leftStale},
		conclude: func(of []figures) text {
			broken := 0
			for _, f := range of[:4] {
				if f[staleReads] > 0 {
					broken++
				}
			}
			return text{
				en: "When the race was forced, %v of the 4 usual designs went stale, and ours gave %v stale reads. Unforced, the stale writes in 100 were " +
					"%v for deleting first, %v for deleting in the transaction, %v for deleting after the commit, %v for the double delete and %v for ours.",
				zh: "强制交错时，4 种常见做法中有 %v 种留下了旧值，本项目读到旧值 %v 次。不干预时，每 100 次写入留下旧值的次数是：" +
					"先删缓存 %v 次，事务内删除 %v 次，提交后删除 %v 次，延迟双删 %v 次，本项目 %v 次。",
			}.with(broken, of[4][staleReads]+of[5][staleReads],
				of[0][leftStale], of[1][leftStale], of[2][leftStale], of[3][leftStale], max(of[4][leftStale], of[5][leftStale]))
		},
	}
}

// plainGet is the read of lesson 02: look in Redis, else query and store. The product has no setting for it, because it can store an old row.
func (t *trial) plainGet(id uint64) (row, error) {
	if r, hit := t.peek(id); hit {
		return r, nil
	}
	t.step(reader, text{en: "GET misses", zh: "GET 未命中"})
	rows, err := t.load(t.ctx, []uint64{id}, model.PlainRead)
	if r, exists := rows[id]; exists {
		t.set(reader, r)
	}
	return rows[id], err
}

// heldRead is a read that the lab holds up, so it is not timed.
func (t *trial) heldRead(get lookup) {
	_, err := get(1)
	t.check(err)
}

func deleteThenUpdate(t *trial) {
	t.unforced(t.plainGet, func(id uint64) { t.del(id); t.commit(writer, id) })
	t.del(1)
	t.heldRead(t.plainGet)
	t.commit(writer, 1)
	t.readOn(t.plainGet)
}

// deleteInTransaction is the course's order.
func deleteInTransaction(t *trial) {
	write := func(id uint64) { t.commit(writer, id, t.del) }
	t.unforced(t.plainGet, write)
	t.beforeCommit = func() { t.heldRead(t.plainGet) }
	write(1)
	t.readOn(t.plainGet)
}

func deleteAfterCommit(t *trial) {
	t.againstSlowReader(func(id uint64) { t.commit(writer, id); t.del(id) })
}

// delayedDoubleDelete removes an old row that was stored during its delay. A reader that is slower than the delay still wins.
func delayedDoubleDelete(t *trial) {
	t.againstSlowReader(func(id uint64) {
		t.del(id)
		t.commit(writer, id)
		t.step(writer, text{en: "waits %d ms", zh: "等待 %d 毫秒"}.with(secondDelete.Milliseconds()))
		t.sleep(secondDelete)
		t.del(id)
	})
}

func (t *trial) againstSlowReader(write func(id uint64)) {
	t.unforced(t.plainGet, write)
	t.afterLoad = func() { write(1) }
	t.heldRead(t.plainGet)
	t.readOn(t.plainGet)
}

// oursWithEarlyReader has the race that breaks deleteInTransaction.
func oursWithEarlyReader(t *trial) {
	c, write := t.product(cache.Mutex), t.productWriter()
	t.unforced(t.through(c), func(id uint64) { write(writer, id) })
	t.beforeCommit = func() { t.meanwhile(func() { t.narratedRead(c) }) }
	write(writer, 1)
	t.readOn(t.through(c))
}

// oursWithSlowReader has the race that breaks deleteAfterCommit and delayedDoubleDelete.
func oursWithSlowReader(t *trial) {
	c, write := t.product(cache.Mutex), t.productWriter()
	t.unforced(t.through(c), func(id uint64) { write(writer, id) })
	t.afterLoad = func() { write(writer, 1) }
	t.narratedRead(c)
	t.readOn(t.through(c))
}

func (t *trial) narratedRead(c *cache.Cache[row]) {
	t.step(reader, text{en: "GET misses, so it takes the lock", zh: "GET 未命中，获取锁"})
	rejected := c.Stats.RejectedStores.Load()
	t.heldRead(t.through(c))
	switch stored, hit := t.peek(1); {
	case hit:
		t.step(reader, same("SET v%d").with(stored.Version))
	case c.Stats.RejectedStores.Load() > rejected:
		t.step(reader, text{en: "SET is refused: its lock is gone", zh: "SET 被拒绝：锁已被删除"})
	default:
		t.step(reader, text{en: "stores nothing", zh: "不写缓存"})
	}
}

// unforced counts the writes that leave an old row in Redis when nobody arranges the race. It then starts the timeline of the forced one.
func (t *trial) unforced(get lookup, write func(id uint64)) {
	const readers, around = 5, 4 * time.Millisecond
	ids := idRange(2, unforcedWrites) // Row 1 is kept for the forced race.
	for i := 0; i < len(ids); i += 2 {
		t.set(reader, row{ID: ids[i], Version: 1})
	}
	t.traffic(len(ids), time.Duration(len(ids))*2*around, func(i int) {
		t.traffic(1+readers, 0, func(request int) {
			if t.sleep(rand.N(around)); request == 0 {
				write(ids[i])
				return
			}
			_, err := get(ids[i])
			t.check(err)
		})
	})
	for _, id := range ids {
		if held, hit := t.peek(id); hit && held.Version < t.newest(id) {
			t.count(leftStale)
		}
	}
	t.begin()
	t.startTimeline()
}
