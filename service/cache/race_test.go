package cache

import (
	"context"
	"errors"
	"testing"
	"time"

	"shopreview/model"
	. "shopreview/test/testenv"
)

// readers are the two ways into a rebuild.
var readers = map[string]func(*replica){
	"Get":  func(r *replica) { r.name(1) },
	"Fill": func(r *replica) { _, _ = r.Fill(context.Background(), 1, 2) },
}

func eachReader(t *testing.T, test func(w world, writer, reader *replica, read func())) {
	t.Parallel()
	for name, read := range readers {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, func(w world, strategy Strategy) {
				writer, reader := w.replica(strategy), w.replica(strategy)
				test(w, writer, reader, func() { read(reader) })
			})
		})
	}
}

func TestReaderBetweenDeleteAndCommit(t *testing.T) {
	eachReader(t, func(w world, writer, reader *replica, read func()) {
		var readDone <-chan struct{}
		writer.afterDEL.once(func() {
			readDone = inBackground(read)
			select {
			case <-readDone:
			case <-time.After(200 * time.Millisecond): // on SQLite the reader waits for our commit
			}
		})
		writer.rename(1, "new")
		<-readDone
		Equal(w, "name", w.replica(reader.Strategy).name(1), "new")
	})
}

func TestReaderLoadsBeforeUpdateAndStoresAfter(t *testing.T) {
	eachReader(t, func(w world, writer, reader *replica, read func()) {
		reader.loaded.once(func() { writer.rename(1, "new") })
		read()
		Equal(w, "name", w.replica(reader.Strategy).name(1), "new")
		Equal(w, "rejected stores", reader.Stats.RejectedStores.Load(), 1)
	})
}

func TestWriterOutwaitsTheLocalTier(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		writer, reader := w.replica(strategy), w.replica(strategy)
		for _, name := range []model.Line{"a", "b", "c", "d", "e"} {
			reader.name(1)
			writer.rename(1, name)
			Equal(w, "name", reader.name(1), string(name))
		}
	})
}

func TestLateRequestDoesNotGetASlowReadersRow(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		writer, reader := w.replica(strategy), w.replica(strategy)
		reached, resume := reader.loaded.pause()
		early := inBackground(func() { reader.name(1) })
		<-reached
		writer.rename(1, "new")
		Equal(w, "name", reader.name(1), "new")
		resume()
		<-early
		Equal(w, "name after the slow reader has made its copy", reader.name(1), "new")
	})
}

func TestRebuilderThatRunsOutOfTimeReleasesItsLock(t *testing.T) {
	eachWorld(t, func(w world) {
		r := w.replica(Mutex)
		ctx, cancel := context.WithCancel(w.Context())
		r.beforeLoad.once(cancel)
		_, err := r.Get(ctx, 1)
		Equal(w, "it failed", errors.Is(err, model.ErrDatabaseDown), true)
		Equal(w, "found", r.name(1) != "", true)
		Equal(w, "lock waits", r.Stats.LockWaits.Load(), 0)
	})
}

func TestDoubleCheck(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		a, b := w.replica(strategy), w.replica(strategy)
		b.afterMiss.once(func() { a.name(1) })
		b.name(1)
		Equal(w, "loads", a.Stats.Loads.Load()+b.Stats.Loads.Load(), 1)
	})
}

func TestFailedDeleteRollsBack(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		r := w.replica(strategy)
		before := r.name(1)
		r.failDEL.Store(true)
		_, err := r.update(rename(1, "lost"))
		Equal(w, "cache down", errors.Is(err, model.ErrCacheDown), true)
		rows, err := w.DB.Shops(w.Context(), []uint64{1}, model.PlainRead)
		Must(w, err)
		Equal(w, "row", rows[1].Name, before)
	})
}

func TestFailedLoadIsNotCached(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		r := w.replica(strategy)
		r.failLoad.Store(true)
		_, err := r.Get(w.Context(), 1)
		Equal(w, "database down", errors.Is(err, model.ErrDatabaseDown), true)
		Equal(w, "an entry or a lock", w.exists("cache:shop:1") || w.exists("lock:{cache:shop:1}"), false)
		r.failLoad.Store(false)
		Equal(w, "found at once", r.name(1) != "", true)
	})
}

func TestDeadRebuilderBlocksNobody(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		_, err := w.replica(strategy).tryLock(w.Context(), 1)
		Must(w, err)
		ttl := w.redis.PTTL(w.Context(), "lock:{cache:shop:1}").Val()
		Equal(w, "the lock expires", 0 < ttl && ttl <= lockTTL, true)

		r := w.replica(strategy)
		answer, err := r.Get(w.Context(), 1)
		Must(w, err)
		Equal(w, "tier", answer.Tier, FromDatabase)
		Equal(w, "stored without the lock", w.exists("cache:shop:1"), false)
		Equal(w, "the loser left the lock", w.exists("lock:{cache:shop:1}"), true)
		Equal(w, "waited", r.Stats.LockWaits.Load() == 1, strategy != Passthrough)
	})
}

func TestRebuilderThatOutlivesItsLockLeavesTheNextOne(t *testing.T) {
	eachWorld(t, func(w world) {
		slow, next := w.replica(Mutex), w.replica(Mutex)
		slow.loaded.once(func() {
			w.redis.Del(w.Context(), "lock:{cache:shop:1}") // as if it had expired
			if _, err := next.tryLock(w.Context(), 1); err != nil {
				w.Error(err)
			}
		})
		slow.name(1)
		Equal(w, "the next lock is there", w.exists("lock:{cache:shop:1}"), true)
		Equal(w, "stored", w.exists("cache:shop:1"), false)
	})
}

func TestWaiterTakesOverFromAFailedRebuilder(t *testing.T) {
	eachWorld(t, func(w world) {
		lock, err := w.replica(Mutex).tryLock(w.Context(), 1)
		Must(w, err)
		time.AfterFunc(100*time.Millisecond, func() { unlock(w.Context(), lock) })
		answer, err := w.replica(Mutex).Get(w.Context(), 1)
		Must(w, err)
		Equal(w, "tier", answer.Tier, FromRebuild)
	})
}
