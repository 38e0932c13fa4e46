package cache

import (
	"context"
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"
	"golang.org/x/time/rate"

	"shopreview/model"
)

// The Bloom filter cures cache penetration by ids that never repeat (布隆过滤器, lesson 06).
//
// It is a bitmap in this process. Adding an id sets the bits that the id's hashes point to.
// If any of an id's bits is 0, the id was never added. If all are 1, it may have been.
//
// Another server may have inserted a row a moment ago. So a "no" counts only within one Window
// of a catch-up, which is a query for the ids above the highest one that the filter has.

const (
	falsePositives = 0.001 // when the filter is full; it starts half empty
	minCapacity    = 10_000
	idsPerQuery    = 20_000
	rebuildEvery   = 5 * time.Minute // to find rows that were inserted in SQL, below the highest id
	exceptions     = 10              // lookups a second that go to the database although the filter says no
)

// RowsFrom returns up to limit rows whose id is at least from, in order. Inserts must commit in that order too.
type RowsFrom func(ctx context.Context, from uint64, limit int) ([]model.RowID, error)

// Bloom knows which ids do not exist.
type Bloom struct {
	rowsFrom     RowsFrom
	current      atomic.Pointer[filter] // nil until it is built
	exceptions   *rate.Limiter
	rowsLastTime int // how many rows the last Refresh found
}

// NewBloom returns a filter that rejects nothing until Refresh has built it. It returns nil if the technique is off.
func NewBloom(group *Group, rowsFrom RowsFrom) *Bloom {
	if group.without(BloomFilter) {
		return nil
	}
	return &Bloom{rowsFrom: rowsFrom, exceptions: rate.NewLimiter(exceptions, exceptions)}
}

// knowsAbsent reports that id has no row, if a recent catch-up proves it. It asks nobody.
func (b *Bloom) knowsAbsent(id uint64, now time.Time) bool {
	f := b.filter()
	if f == nil {
		return false
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	return now.Sub(f.caughtUp) < Window && !f.bits.Test(bytesOf(id))
}

// confirmsAbsent catches up, and then reports that id has no row. If the catch-up fails, the answer is "maybe".
//
// Get calls it only after Redis has missed, so an id that has an empty value there costs no query at all.
// The exceptions let a person see null caching at work, and find a row that was inserted in SQL.
func (b *Bloom) confirmsAbsent(ctx context.Context, id uint64) bool {
	f := b.filter()
	if f == nil || f.mayHave(id) || b.exceptions.Allow() {
		return false
	}
	trusted, _ := f.catchUps.share(struct{}{}, func() (bool, error) { return b.catchUp(ctx, f) })
	return trusted && !f.mayHave(id)
}

// catchUp adds the new ids. It starts from the last row that the filter has. If that row is gone,
// the table was restored from a dump and may reuse lower ids, so the filter has to be built again.
func (b *Bloom) catchUp(ctx context.Context, f *filter) (trusted bool, err error) {
	started := time.Now()
	f.mu.RLock()
	last := f.last
	f.mu.RUnlock()
	rows, err := b.rowsFrom(ctx, last.ID, idsPerQuery)
	if err != nil {
		return false, err
	}
	restored := last.ID != 0 && (len(rows) == 0 || rows[0] != last)
	if tooFarBehind := len(rows) == idsPerQuery; restored || tooFarBehind {
		b.current.CompareAndSwap(f, nil)
		return false, nil
	}
	f.add(rows)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.caughtUp = started
	return true, nil
}

// Refresh builds a new filter from the whole table, if there is none, or if it is full or old.
func (b *Bloom) Refresh(ctx context.Context) error {
	if b == nil {
		return nil
	}
	for f := b.filter(); f == nil || f.fullOrOld(); { // The first scan of a large table only finds out how large it is.
		capacity := max(2*b.rowsLastTime, minCapacity)
		f = &filter{capacity: capacity, bits: bloom.NewWithEstimates(uint(capacity), falsePositives)}
		for from, more := uint64(0), true; more; from = f.last.ID + 1 {
			rows, err := b.rowsFrom(ctx, from, idsPerQuery)
			if err != nil {
				return err
			}
			f.add(rows)
			more = len(rows) == idsPerQuery
		}
		b.rowsLastTime, f.built = f.count, time.Now()
		b.current.Store(f)
	}
	return nil
}

func (b *Bloom) filter() *filter {
	if b == nil {
		return nil
	}
	return b.current.Load()
}

// filter has every id up to that of last. An id can be added, but never removed.
type filter struct {
	built    time.Time
	capacity int
	catchUps sharedFetches[struct{}, bool] // so that a flood of any size costs one query per Window: see list.go

	mu       sync.RWMutex
	bits     *bloom.BloomFilter
	last     model.RowID
	count    int
	caughtUp time.Time // when the last catch-up started
}

func (f *filter) add(rows []model.RowID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, row := range rows {
		if f.count == 0 || row.ID > f.last.ID {
			f.bits.Add(bytesOf(row.ID))
			f.last, f.count = row, f.count+1
		}
	}
}

func (f *filter) mayHave(id uint64) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.bits.Test(bytesOf(id))
}

func (f *filter) fullOrOld() bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.count > f.capacity || time.Since(f.built) > rebuildEvery
}

func bytesOf(id uint64) []byte { return binary.BigEndian.AppendUint64(make([]byte, 0, 8), id) }
