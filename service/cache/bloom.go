package cache

import (
	"context"
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"
)

const (
	falsePositives = 0.001 // when the filter is full. It starts half empty, and is far better then
	minCapacity    = 10_000
	scanPage       = 20_000
	rescanEvery    = 5 * time.Minute
)

// Bloom knows which ids do not exist, against penetration by ids that never repeat (lesson 06).
// It lives in this process, so a "no" takes no Redis key and no lookup of the row.
type Bloom struct {
	idsAfter IDsAfter
	current  atomic.Pointer[filter]
	budget   budget
}

// IDsAfter returns up to limit ids above after, in order. Ids must commit in order too.
type IDsAfter func(ctx context.Context, after uint64, limit int) ([]uint64, error)

// NewBloom returns a filter that rejects nothing until its first Refresh.
func NewBloom(limits *Limits, idsAfter IDsAfter) *Bloom {
	return &Bloom{idsAfter: func(ctx context.Context, after uint64, limit int) ([]uint64, error) {
		return Within(ctx, limits.Lookups, func(ctx context.Context) ([]uint64, error) { return idsAfter(ctx, after, limit) })
	}}
}

// rejects reports that id has no row. In any doubt, it does not.
func (b *Bloom) rejects(ctx context.Context, id uint64) bool {
	if b == nil {
		return false
	}
	f := b.current.Load()
	if f == nil || f.mayHave(id) || b.budget.spend() {
		return false
	}
	// Another replica may have just inserted this id. So a "no" counts only after a catch-up,
	// which requests share under the rule of window.go: a flood costs one small query per window.
	_, _, err := f.catchUps.share(ctx, 0, f.catchUp)
	return err == nil && !f.mayHave(id)
}

// Refresh builds a new filter from the whole table, if there is none or it is full or old.
// That is what finds a row inserted by hand below the highest id.
func (b *Bloom) Refresh(ctx context.Context) error {
	if f := b.current.Load(); f != nil && !f.due() {
		return nil
	}
	ids, err := b.idsAfter.all(ctx, 0)
	if err != nil {
		return err
	}
	capacity := max(2*len(ids), minCapacity)
	f := &filter{idsAfter: b.idsAfter, built: time.Now(), room: capacity, bits: bloom.NewWithEstimates(uint(capacity), falsePositives)}
	f.add(ids)
	b.current.Store(f)
	return nil
}

func (next IDsAfter) all(ctx context.Context, after uint64) (ids []uint64, err error) {
	for {
		page, err := next(ctx, after, scanPage)
		if ids = append(ids, page...); err != nil || len(page) < scanPage {
			return ids, err
		}
		after = page[len(page)-1]
	}
}

// filter has every id up to mark. Ids are only ever added.
type filter struct {
	idsAfter IDsAfter
	built    time.Time
	catchUps window[struct{}]

	mu   sync.RWMutex
	bits *bloom.BloomFilter
	mark uint64
	room int
}

// catchUp adds the ids above the mark.
func (f *filter) catchUp(_ uint64, done *flight[struct{}]) {
	go func() {
		ids, err := f.idsAfter.all(context.Background(), f.mark) // catch-ups run one at a time, and nothing else moves the mark
		f.add(ids)
		done.land(struct{}{}, err)
	}()
}

func (f *filter) add(ids []uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, id := range ids {
		f.bits.Add(binary.BigEndian.AppendUint64(make([]byte, 0, 8), id))
		f.mark, f.room = id, f.room-1
	}
}

func (f *filter) mayHave(id uint64) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.bits.Test(binary.BigEndian.AppendUint64(make([]byte, 0, 8), id))
}

func (f *filter) due() bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.room < 0 || time.Since(f.built) > rescanEvery
}

// budget lets ten rejected lookups a second go on to null caching, so that a person sees
// lesson 07 happen, and finds a row inserted by hand before the next rescan.
// It is a leaky bucket that refusals fill too:
// a flood keeps it full, and gets nothing through after its first ten.
type budget struct {
	mu    sync.Mutex
	level float64
	last  time.Time
}

func (b *budget) spend() bool {
	const perSecond = 10
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	b.level = min(max(b.level-now.Sub(b.last).Seconds()*perSecond, 0)+1, 2*perSecond)
	b.last = now
	return b.level <= perSecond
}
