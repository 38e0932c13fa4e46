package seckill

import (
	"context"
	"sync/atomic"
	"time"
)

// An order id (全局唯一 ID) has the course's layout, so ids grow with time and do not show how many orders there are:
//
//	0 | 31 bits: the seconds since 2022 began | 32 bits: a counter
//
// The course takes the counter from Redis with INCR. That can give one id twice:
//
//  1. A gets the counter 1.
//  2. Redis is flushed, or restarts from a snapshot.
//  3. In the same second, B gets the counter 1 too.
//
// So our counter comes from the database. A process takes a whole segment of it at a time (号段模式),
// and hands out those numbers from memory.
const (
	idEpoch     = 1640995200 // 2022-01-01T00:00:00Z
	counterBits = 32
	segmentSize = 1 << 16

	// We count in the upper half, because the course's Java project may be counting up from 1 in the same table.
	counterStart = 1 << 31

	// The counter starts over after 32768 segments, and a restored dump sets it back. So an old segment is not used.
	segmentTTL = time.Minute
)

type orderIDs struct {
	nextSegment func(context.Context) (uint64, error)
	segment     shared[*segment]
}

type segment struct {
	first uint64
	taken time.Time
	used  atomic.Uint64
}

func (ids *orderIDs) next(ctx context.Context) (uint64, error) {
	now := time.Now()
	current, err := ids.segment.since(ctx, now.Add(-segmentTTL), ids.takeSegment)
	if err != nil { // The failure may be an old one.
		current, err = ids.segment.since(ctx, now, ids.takeSegment)
	}
	for err == nil {
		if used := current.used.Add(1); used <= segmentSize {
			return uint64(now.Unix()-idEpoch)<<counterBits | (current.first + used - 1), nil
		}
		current, err = ids.segment.since(ctx, current.taken.Add(time.Nanosecond), ids.takeSegment) // This segment is used up.
	}
	return 0, err
}

func (ids *orderIDs) takeSegment(ctx context.Context) (*segment, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	number, err := ids.nextSegment(ctx)
	return &segment{first: counterStart + number*segmentSize%counterStart, taken: time.Now()}, err
}
