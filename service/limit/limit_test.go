package limit

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/model"
	. "shopreview/test/testenv"
)

func TestFloodsOfListsAndScansLeaveRoomForLookupsAndWrites(t *testing.T) {
	t.Parallel()
	limits := New()
	var running, rejected atomic.Int64
	release := make(chan struct{})
	flood := func(limit *Reads) {
		Together(50, func(int) {
			err := limit.Do(t.Context(), func() error { running.Add(1); <-release; return nil })
			if errors.Is(err, model.ErrOverloaded) {
				rejected.Add(1)
			}
		})
	}
	for i, step := range []struct {
		flooded *Reads
		running int64
		free    *Reads
	}{{limits.Scans, 4, limits.Lists}, {limits.Lists, 10, limits.Lookups}, {limits.Lookups, 16, nil}} {
		go flood(step.flooded)
		Eventually(t, 10*time.Second, "the excess is rejected", func() bool { return running.Load()+rejected.Load() == int64(50*(i+1)) })
		Equal(t, "running", running.Load(), step.running)
		if step.free != nil {
			Must(t, step.free.Do(t.Context(), func() error { return nil }))
		}
		Must(t, limits.Writes.Do(t.Context(), "tb_shop", 1, func() error { return nil }))
	}
	close(release)
}

func TestStuckRowsAndTablesLeaveRoomForOtherWrites(t *testing.T) {
	t.Parallel()
	writes := New().Writes
	var running atomic.Int64
	release := make(chan struct{})
	var stuck sync.WaitGroup
	write := func(table string, id uint64) {
		stuck.Go(func() { _ = writes.Do(t.Context(), table, id, func() error { running.Add(1); <-release; return nil }) })
	}
	for i := range uint64(20) {
		write("tb_blog", 1)
		write("tb_shop", i+1)
	}
	Eventually(t, 10*time.Second, "the excess is rejected", func() bool { return running.Load()+writes.Rejected.Load() == 40 })
	Equal(t, "running", running.Load(), slotsPerRow+slotsPerTable)
	Must(t, writes.Do(t.Context(), "tb_blog", 2, func() error { return nil }))
	close(release)
	stuck.Wait()
	Equal(t, "rows that it still remembers", len(writes.inUse), 0)
}
