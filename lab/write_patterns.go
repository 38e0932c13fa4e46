package lab

import (
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

const patternWrites, readEvery, flushEvery = 50, 10, 20

func writePatterns() Experiment {
	return Experiment{
		Name: "write-patterns", Title: "Who updates the cache?", Lessons: "04",
		Setup: "50 writes to one row, with a read after every tenth. Then two writers race, or Redis loses its keys.",
		variants: []variant{
			{"lifetime only", "", lifetimeOnly},
			{"double write", "", doubleWrite},
			{"write-behind", "", writeBehind},
			{"read/write-through (ours)", "service/cache/update.go", writeThrough},
		},
	}
}

// lifetimeOnly leaves the entry to expire.
func lifetimeOnly(t *trial) {
	t.workload(t.naiveGet, func() { t.commit("writer") })
	t.countLost()
}

// doubleWrite has the caller rewrite the entry after each write.
func doubleWrite(t *trial) {
	t.workload(t.naiveGet, func() { t.set("writer", t.commit("writer"), time.Minute) })

	t.startTimeline()
	first := t.commit("writer A")
	t.set("writer B", t.commit("writer B"), time.Minute)
	t.set("writer A", first, time.Minute)
	t.readOn(t.naiveGet)
	t.countLost()
}

// writeBehind writes only to Redis, and brings the database up to date now and then.
func writeBehind(t *trial) {
	current, unsaved := row{ID: 1, Version: 1}, 0
	t.workload(t.naiveGet, func() {
		current.Version++
		t.set("writer", current, time.Minute)
		t.acknowledge(current, nil)
		if unsaved++; unsaved == flushEvery {
			t.check(t.db.Writer("lab", 1).Transaction(t.ctx, func(tx *repo.Tx) error { _, err := t.update(tx, "writer", unsaved); return err }))
			unsaved = 0
		}
	})

	t.check(t.redis.Del(t.ctx, t.key(1)).Err())
	t.startTimeline()
	t.step("writer", "was told that v%d is written", current.Version)
	t.step("Redis", "loses the entry before the next save")
	t.readOn(t.naiveGet)
	t.countLost()
}

// writeThrough has one component own both stores. It deletes the entry, and the next read loads it.
func writeThrough(t *trial) {
	c := t.product(t.source())
	t.workload(t.through(c), func() { t.write(c, "writer") })

	t.startTimeline()
	t.afterDEL = func() { t.meanwhile(func() { t.write(c, "writer B") }) }
	t.write(c, "writer A")
	t.readOn(t.through(c))
	t.countLost()
}

// workload counts as wasted each value that a write puts in Redis and the next one replaces unread.
func (t *trial) workload(get lookup, write func()) {
	t.read(get, 1)
	var writing time.Duration
	wasted, unread := 0, false
	for i := 1; i <= patternWrites && t.ctx.Err() == nil; i++ {
		before, _ := t.get(1)
		start := time.Now()
		write()
		writing += time.Since(start)
		after, hit := t.get(1)
		if unread && after != before {
			wasted++
		}
		unread = hit && after != before
		if i%readEvery == 0 {
			t.sleep(cache.Window)
			t.read(get, 1)
			unread = false
		}
	}
	t.figure("ms per write", writing.Seconds()*1000/patternWrites)
	t.figure("wasted SETs", float64(wasted))
}

func (t *trial) countLost() {
	rows, err := t.table.Rows(t.ctx, []uint64{1}, model.PlainRead)
	t.check(err)
	t.figure("lost writes", float64(t.acknowledged[1]-rows[1].Version))
}
