package cache

import (
	"testing"
	"testing/synctest"
	"time"

	. "shopreview/test/testenv"
)

func TestCopyComesBackAsItWasStored(t *testing.T) {
	t.Parallel()
	copies := newLocalMap(localBytes)
	// The second copy is longer than the first, the third is an empty value, and PTTL is negative for a key that has gone.
	for _, want := range []localCopy{
		{JSON: []byte(`{"id":1}`), fetched: time.Now(), lease: time.Hour, slot: 1<<17 - 1},
		{JSON: []byte(`{"id":1,"name":"茶"}`), fetched: time.Now().Add(-time.Minute), lease: -2},
		{fetched: time.Now()},
	} {
		copies.set("shop", 1, want)
		got, found := copies.get("shop", 1)
		Equal(t, "found", found, true)
		Equal(t, "JSON", string(got.JSON), string(want.JSON))
		Equal(t, "difference in time", got.fetched.Sub(want.fetched), 0)
		Equal(t, "the time is monotonic", got.fetched != got.fetched.Round(0), true) //nolint:staticcheck // Only != sees the monotonic reading.
		Equal(t, "lease", got.lease, want.lease)
		Equal(t, "slot", got.slot, want.slot)
	}
	_, found := copies.get("user", 1)
	Equal(t, "another cache finds it", found, false)
}

func TestFloodFillsTheLocalMapButKeepsAHotKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const hot, size = 0, 1 << 10
		copies, held := newLocalMap(localBytes), localCopy{JSON: make([]byte, size)}
		for id := range uint64(4 * localBytes / size) {
			copies.set("shop", id, held)
			if _, found := copies.get("shop", hot); !found {
				t.Fatalf("the hot key was dropped for id %d", id)
			}
			time.Sleep(time.Millisecond)
		}
		if kept := copies.bytes.EntryCount() * size; kept > localBytes || kept < localBytes*9/10 {
			t.Errorf("it keeps %d bytes, want nearly %d", kept, localBytes)
		}
	})
}
