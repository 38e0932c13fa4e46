//go:build unix

package stores

import (
	"strconv"
	"syscall"
	"testing"
	"time"
)

func TestEmbeddedRedisIsIdleWithManyKeys(t *testing.T) {
	r, err := startRedis()
	if err != nil {
		t.Fatal(err)
	}
	defer r.stop()
	for i := range 100_000 {
		_ = r.Set(strconv.Itoa(i), "value")
	}
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano())
	}
	r.SetTTL("1", 3*time.Second)
	began, before := time.Now(), used()
	for r.Exists("1") && time.Since(began) < 30*time.Second {
		time.Sleep(50 * time.Millisecond)
	}
	if share := float64(used()-before) / float64(time.Since(began)); r.Exists("1") || share > 0.25 {
		t.Errorf("the key still exists: %v; share of a core: %.2f", r.Exists("1"), share)
	}
}
