package cache

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"shopreview/model"
	"shopreview/repo"
	. "shopreview/test/testenv"
)

// flooded returns a filter that makes no exceptions.
func flooded(t *testing.T, rowsFrom RowsFrom) *Bloom {
	b := &Bloom{rowsFrom: rowsFrom, exceptions: rate.NewLimiter(0, 0)}
	Must(t, b.Refresh(t.Context()))
	return b
}

// rejects asks the filter as Get does when Redis misses.
func (b *Bloom) rejects(id uint64) bool {
	return b.knowsAbsent(id, time.Now()) || b.confirmsAbsent(context.Background(), id)
}

// table has ids in order. Its rows were all created at one time.
type table struct {
	ids     []uint64
	created model.Time
}

func (t *table) rowsFrom(_ context.Context, from uint64, limit int) (rows []model.RowID, _ error) {
	first, _ := slices.BinarySearch(t.ids, from)
	for _, id := range t.ids[first:min(first+limit, len(t.ids))] {
		rows = append(rows, model.RowID{ID: id, CreateTime: t.created})
	}
	return rows, nil
}

// change returns when a writer would reply.
func (t *table) change(ids ...uint64) {
	t.ids = ids
	WaitForCopies(time.Now())
}

func TestBloomHasNoFalseNegativesAndFewFalsePositives(t *testing.T) {
	t.Parallel()
	random, shops := rand.New(rand.NewPCG(1, 2)), &table{}
	for id := uint64(1); len(shops.ids) < 50_000; id += 1 + random.Uint64N(9) {
		shops.ids = append(shops.ids, id)
	}
	b := flooded(t, shops.rowsFrom)
	Equal(t, "an existing id is rejected", slices.ContainsFunc(shops.ids, b.rejects), false)
	passed := 0
	for range 100_000 {
		if !b.rejects(1<<32 + random.Uint64N(1<<32)) {
			passed++
		}
	}
	Equal(t, "at most 0.1% pass", passed <= 100, true)
}

func TestBloomSaysMaybeWhenItCannotCatchUp(t *testing.T) {
	var failure error
	b := flooded(t, func(context.Context, uint64, int) ([]model.RowID, error) { return nil, failure })
	failure = model.ErrDatabaseDown
	Equal(t, "rejected", b.rejects(7), false)
}

func TestBloomRebuildResizesAndFindsRowsBelowTheHighestID(t *testing.T) {
	t.Parallel()
	shops := &table{ids: []uint64{5}}
	b := flooded(t, shops.rowsFrom)
	shops.change(3, 5)
	Equal(t, "rejected before the rebuild", b.rejects(3), true)
	b.filter().built = time.Now().Add(-rebuildEvery - time.Second)
	Must(t, b.Refresh(t.Context()))
	Equal(t, "rejected after it", b.rejects(3), false)

	for id := range uint64(minCapacity + 1) {
		shops.ids = append(shops.ids, 10+id)
	}
	Equal(t, "a new id is rejected", b.rejects(10), false)
	Must(t, b.Refresh(t.Context()))
	Equal(t, "capacity", b.filter().capacity, 2*len(shops.ids))
}

func TestBloomNoticesARestore(t *testing.T) {
	t.Parallel()
	for name, after := range map[string][]uint64{"the highest id is lower": {1, 2}, "the highest id has been used again": {1, 2, 3}} {
		shops := &table{ids: []uint64{1, 3}}
		b := flooded(t, shops.rowsFrom)
		Equal(t, "rejected before", b.rejects(2), true)
		shops.created = "later"
		shops.change(after...)
		Equal(t, "rejected when "+name, b.rejects(2), false)
		Must(t, b.Refresh(t.Context()))
		Equal(t, "it works again", !b.rejects(2) && b.rejects(9), true)
	}
}

func TestBloomLetsTenLookupsASecondThrough(t *testing.T) {
	b := NewBloom(&Group{}, (&table{}).rowsFrom)
	Must(t, b.Refresh(t.Context()))
	passed, began := 0, time.Now()
	for id := range uint64(10_000) {
		if !b.rejects(id) {
			passed++
		}
	}
	Equal(t, "passed in a flood", passed >= 10 && float64(passed) <= 10+10*time.Since(began).Seconds(), true)
	Eventually(t, 5*time.Second, "one passes after the flood", func() bool { return !b.rejects(1) })
}

// A second insert must not commit while the first is open, because a catch-up would then skip the first id.
func TestInsertsCommitInOrder(t *testing.T) {
	eachWorld(t, func(w world) {
		a, b := w.replica(Mutex), w.replica(Mutex)
		filter := flooded(w.T, w.DB.ShopsFrom)
		var second <-chan struct{}
		a.afterDEL.once(func() {
			second = inBackground(func() {
				_, _ = b.update(func(tx *repo.Tx) (uint64, error) { return tx.InsertShop(model.Shop{TypeID: 1}) })
			})
			select {
			case <-second:
			case <-time.After(200 * time.Millisecond):
			}
			filter.rejects(9999) // This makes it catch up.
		})
		first := a.insert()
		<-second
		Equal(w, "the first id is rejected", filter.rejects(first), false)
		Equal(w, "the second id is rejected", filter.rejects(first+1), false)
	})
}
