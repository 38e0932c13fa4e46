package cache

import (
	"context"
	"slices"

	"golang.org/x/time/rate"
)

const (
	warmUpBatch            = 100
	warmUpBatchesPerSecond = 50
)

// WarmUp caches rows before anyone asks for them, against an avalanche on a cold Redis (lesson 08).
// It is paced, so that it is not an avalanche itself, and jitter keeps its entries from expiring together.
// It returns how many of the rows are now cached.
func (c *Cache[T]) WarmUp(ctx context.Context, ids []uint64) (cached int) {
	pace := rate.NewLimiter(warmUpBatchesPerSecond, 1)
	for batch := range slices.Chunk(ids, warmUpBatch) {
		if pace.Wait(ctx) != nil {
			break
		}
		cached += len(c.Fill(ctx, batch...))
	}
	return cached
}
