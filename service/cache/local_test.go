package cache

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "shopreview/test/testenv"
)

// everCurrent is a Redis that answers every PING at once, and never reports a change.
type everCurrent struct{}

func (everCurrent) NoteLookup(time.Time)               {}
func (everCurrent) Pinging(time.Time) bool             { return true }
func (everCurrent) Slot(string) int                    { return 0 }
func (everCurrent) CurrentAt(int, time.Time) time.Time { return time.Now().Add(24 * time.Hour) }

func TestLeaseEndsWithTheEntry(t *testing.T) {
	for _, strategy := range []Strategy{Mutex, Logical} {
		t.Run(string(strategy), func(t *testing.T) {
			eachWorld(t, func(w world) {
				r := w.replica(strategy)
				r.invalidations = everCurrent{}
				validIn := func(d time.Duration) bool { _, valid := r.localCopy(1, time.Now().Add(d)); return valid }
				r.name(1)
				Equal(w, "a copy from the database has a lease", validIn(Window), false)
				WaitForCopies(time.Now())
				r.name(1)
				Equal(w, "valid before the entry expires", validIn(r.TTL-time.Minute), true)
				Equal(w, "valid after it", validIn(r.TTL*11/10+time.Second), false)
			})
		})
	}
}

func TestListsShareAFetchOnlyWithinTheWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lists := NewLists[string, int64](&Group{})
		var fetches atomic.Int64
		get := func(queryTime time.Duration) int64 {
			list, _ := lists.Get("page 1", func() ([]int64, error) {
				n := fetches.Add(1)
				time.Sleep(queryTime)
				return []int64{n}, nil
			})
			return list.Rows[0]
		}
		Equal(t, "the first request's fetch", get(Window-1), 1)
		Equal(t, "just within the window", get(0), 1)
		time.Sleep(time.Nanosecond)

		go get(time.Second)
		time.Sleep(Window)
		arrived := time.Now()
		Equal(t, "too late for the fetch in progress", get(time.Second), 3)
		Equal(t, "how long it waited", time.Since(arrived), time.Second)
	})
}
