package cache

import "github.com/maypok86/otter/v2"

const (
	localTierBytes = 64 << 20
	bytesPerCopy   = 250 // what a copy takes beside its JSON
)

type localKey struct {
	cache string
	id    uint64
}

// localTier is a map with a limit on its size. When it is full, otter keeps the copies that are read most often.
type localTier = otter.Cache[localKey, localCopy]

func newLocalTier() *localTier {
	return otter.Must(&otter.Options[localKey, localCopy]{
		MaximumWeight: localTierBytes,
		Weigher:       func(_ localKey, held localCopy) uint32 { return uint32(len(held.JSON) + bytesPerCopy) },
		Executor:      func(upkeep func()) { upkeep() }, // Its upkeep is too short to be worth a goroutine.
	})
}
