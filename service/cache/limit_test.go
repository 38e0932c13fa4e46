package cache

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	. "shopreview/internal/testenv"
	"shopreview/model"
)

func TestFloodsOfListsAndScansLeaveRoomForLookupsAndWrites(t *testing.T) {
	limits := NewLimits()
	var running, shed atomic.Int64
	release := make(chan struct{})
	flood := func(limit *Limit) {
		Together(50, func(int) {
			err := limit.do(t.Context(), func() error { running.Add(1); <-release; return nil })
			if errors.Is(err, model.ErrOverloaded) {
				shed.Add(1)
			}
		})
	}
	for i, step := range []struct {
		flooded *Limit
		running int64
		free    *Limit
	}{{limits.Scans, 4, limits.Lists}, {limits.Lists, 10, limits.Lookups}, {limits.Lookups, 16, limits.Writes}} {
		go flood(step.flooded)
		Eventually(t, 3*time.Second, "the excess is shed", func() bool { return running.Load()+shed.Load() == int64(50*(i+1)) })
		Equal(t, "running", running.Load(), step.running)
		Must(t, step.free.do(t.Context(), func() error { return nil }))
	}
	close(release)
}

func TestLocalTierIsBounded(t *testing.T) {
	var w window[struct{}]
	for id := range uint64(3 * maxFlights) {
		_, _, err := w.share(t.Context(), id, func(_ uint64, f *flight[struct{}]) { f.land(struct{}{}, nil) })
		Must(t, err)
	}
	Equal(t, "within its size", len(w.flights) <= maxFlights, true)
}
