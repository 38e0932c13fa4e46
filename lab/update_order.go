package lab

import "shopreview/service/cache"

func updateOrder() Experiment {
	return Experiment{
		Name: "update-order", Title: "Update, delete: in which order?", Lessons: "04–05",
		Setup: "One writer and one reader, forced into the ordering that breaks each design. Ten more reads then show what stayed in Redis.",
		variants: []variant{
			{"delete, then update", "", deleteThenUpdate},
			{"update, then delete in the transaction", "", deleteInTransaction},
			{"delete after commit", "", deleteAfterCommit},
			{"ours, reader before the commit", "service/cache/mutex.go", oursWithEarlyReader},
			{"ours, slow reader", "service/cache/lock.go", oursWithSlowReader},
		},
	}
}

func deleteThenUpdate(t *trial) {
	t.startTimeline()
	t.del()
	t.read(t.naiveGet, 1)
	t.commit("writer")
	t.readOn(t.naiveGet)
}

// deleteInTransaction is the course's order.
func deleteInTransaction(t *trial) {
	t.startTimeline()
	t.commit("writer", t.del, func() { t.read(t.naiveGet, 1) })
	t.readOn(t.naiveGet)
}

func deleteAfterCommit(t *trial) {
	t.startTimeline()
	t.afterLoad = func() { t.commit("writer"); t.del() }
	t.read(t.naiveGet, 1)
	t.readOn(t.naiveGet)
}

// oursWithEarlyReader has the ordering that breaks deleteInTransaction.
func oursWithEarlyReader(t *trial) {
	reader, writer := t.product(t.source()), t.product(t.source())
	t.startTimeline()
	t.afterDEL = func() { t.meanwhile(func() { t.narratedRead(reader) }) }
	t.write(writer, "writer")
	t.readOn(t.through(reader))
}

// oursWithSlowReader has the ordering that breaks deleteAfterCommit.
func oursWithSlowReader(t *trial) {
	reader, writer := t.product(t.source()), t.product(t.source())
	t.startTimeline()
	t.afterLoad = func() { t.write(writer, "writer") }
	t.narratedRead(reader)
	t.readOn(t.through(reader))
}

func (t *trial) narratedRead(c *cache.Cache[row]) {
	t.step("reader", "GET: miss, so takes the lock")
	t.read(t.through(c), 1)
	switch stored, hit := t.get(1); {
	case hit:
		t.step("reader", "stores v%d: on SQLite its SELECT waited", stored.Version)
	case c.Stats.RejectedStores.Load() > 0:
		t.step("reader", "store refused: its lock is gone")
	default:
		t.step("reader", "stores nothing")
	}
}
