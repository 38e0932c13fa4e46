package cache

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/time/rate"

	"shopreview/model"
)

const (
	warmUpBatch            = 100
	warmUpBatchesPerSecond = 50
)

// WarmUp caches rows before anyone asks for them (缓存预热, lesson 08). It prevents the avalanche that an empty Redis would cause.
//
// It loads the rows in batches at a steady pace, so that it does not flood the database itself.
// It returns how many of the rows are now cached, and it stops if a whole batch fails.
func (c *Cache[T]) WarmUp(ctx context.Context, ids []uint64) (cached int, err error) {
	pace := rate.NewLimiter(warmUpBatchesPerSecond, 1)
	for batch := range slices.Chunk(ids, warmUpBatch) {
		if err := pace.Wait(ctx); err != nil {
			return cached, model.ErrOverloaded.Because(err)
		}
		n, err := c.fillAroundWriters(ctx, batch)
		if cached += n; n == 0 && err != nil {
			return cached, err
		}
	}
	return cached, nil
}

// fillAroundWriters leaves out the rows that are being written.
// One such row fails the locking read of a whole batch, so it then tries each half of the batch separately.
func (c *Cache[T]) fillAroundWriters(ctx context.Context, ids []uint64) (cached int, err error) {
	entries, err := c.Fill(ctx, ids...)
	if !errors.Is(err, model.ErrRowBusy) {
		return len(entries), err
	} else if len(ids) == 1 {
		return 0, nil
	}
	first, _ := c.fillAroundWriters(ctx, ids[:len(ids)/2])
	second, err := c.fillAroundWriters(ctx, ids[len(ids)/2:])
	return first + second, err
}
