package cache

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "shopreview/internal/testenv"
	"shopreview/model"
	"shopreview/repo"
)

// flooded returns a filter whose budget is spent.
func flooded(t *testing.T, idsAfter IDsAfter) *Bloom {
	b := NewBloom(NewLimits(), idsAfter)
	Must(t, b.Refresh(t.Context()))
	b.budget.level, b.budget.last = 1e6, time.Now()
	return b
}

func idsOf(table *[]uint64) IDsAfter {
	return func(_ context.Context, after uint64, limit int) ([]uint64, error) {
		from, _ := slices.BinarySearch(*table, after+1)
		return (*table)[from:min(from+limit, len(*table))], nil
	}
}

func TestBloomHasNoFalseNegativesAndFewFalsePositives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table []uint64
	for id := uint64(1); len(table) < 50_000; id += 1 + random.Uint64N(9) {
		table = append(table, id)
	}
	b := flooded(t, idsOf(&table))
	Equal(t, "an existing id is rejected", slices.ContainsFunc(table, func(id uint64) bool { return b.rejects(t.Context(), id) }), false)
	passed := 0
	for range 100_000 {
		if !b.rejects(t.Context(), 1<<32+random.Uint64N(1<<32)) {
			passed++
		}
	}
	Equal(t, "at most 0.1% pass", passed <= 100, true)
}

func TestBloomSaysMaybeWhenItCannotCatchUp(t *testing.T) {
	var failure error
	b := flooded(t, func(context.Context, uint64, int) ([]uint64, error) { return nil, failure })
	failure = model.ErrDatabaseDown
	Equal(t, "rejected", b.rejects(t.Context(), 7), false)
}

func TestBloomRescanResizesAndFindsRowsBelowTheMark(t *testing.T) {
	table := []uint64{5}
	b := flooded(t, idsOf(&table))
	table = []uint64{3, 5}
	Equal(t, "rejected before the rescan", b.rejects(t.Context(), 3), true)
	b.current.Load().built = time.Now().Add(-rescanEvery - time.Second)
	Must(t, b.Refresh(t.Context()))
	Equal(t, "rejected after it", b.rejects(t.Context(), 3), false)

	for id := range uint64(2 * minCapacity) {
		table = append(table, 10+id)
	}
	Equal(t, "a new id is rejected", b.rejects(t.Context(), 10), false)
	Must(t, b.Refresh(t.Context()))
	Equal(t, "room", b.current.Load().room, len(table))
}

func TestBudgetIsForPeopleNotFloods(t *testing.T) {
	var b budget
	allowed := 0
	for range 10_000 {
		if b.spend() {
			allowed++
		}
	}
	Equal(t, "allowed in a flood", allowed, 10)
	b.last = b.last.Add(-2 * time.Second)
	Equal(t, "allowed after a pause", b.spend(), true)
}

// A second insert must not commit while the first is open: a catch-up would then skip the first id.
func TestInsertsCommitInOrder(t *testing.T) {
	eachWorld(t, func(w world) {
		a, b := w.replica(Mutex), w.replica(Mutex)
		filter := flooded(w.T, w.DB.ShopIDsAfter)
		var second <-chan struct{}
		a.afterDEL.once(func() {
			second = inBackground(func() {
				_, _ = b.Update(w.Context(), func(tx *repo.Tx) (uint64, error) { return tx.InsertShop(model.Shop{TypeID: 1}) })
			})
			select {
			case <-second:
			case <-time.After(200 * time.Millisecond):
			}
			filter.rejects(w.Context(), 9999) // a catch-up
		})
		first := a.insert()
		<-second
		Equal(w, "the first id is rejected", filter.rejects(w.Context(), first), false)
		Equal(w, "the second id is rejected", filter.rejects(w.Context(), first+1), false)
	})
}
