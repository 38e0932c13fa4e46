package lab

import (
	"maps"
	"math"
	"slices"
	"sync"
	"time"
)

// The meter takes these figures in every trial. An experiment shows only those that matter to it.
var (
	queries    = text{en: "queries", zh: "数据库查询次数"}
	peak       = text{en: "peak queries/s", zh: "峰值（查询/秒）"}
	atOnce     = text{en: "queries at once", zh: "最大并发查询数"}
	staleReads = text{en: "stale reads", zh: "读到旧值次数"}
	median     = text{en: "median ms", zh: "耗时中位数（毫秒）"}
	p99        = text{en: "p99 ms", zh: "p99 耗时（毫秒）"}
	failures   = text{en: "errors", zh: "失败次数"}
)

const (
	tenth           = 100 * time.Millisecond
	tenthsPerSecond = 10
)

// meter takes a trial's measurements.
type meter struct {
	mu           sync.Mutex
	start        time.Time
	figures      figures
	queryStarts  []time.Duration
	running      float64
	latencies    []time.Duration
	acknowledged map[uint64]int // the last version of each row that a writer was told is written
	narrating    bool
	timeline     []step
}

func newMeter() *meter {
	return &meter{start: time.Now(), figures: figures{}, acknowledged: map[uint64]int{}}
}

func (m *meter) locked(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// begin leaves the queries of the setting up out of the figures.
func (m *meter) begin() {
	m.locked(func() { m.start, m.queryStarts, m.figures[atOnce] = time.Now(), nil, 0 })
}

// record sets a figure, and count adds one to it.
func (m *meter) record(figure text, value float64) { m.locked(func() { m.figures[figure] = value }) }
func (m *meter) count(figure text)                 { m.locked(func() { m.figures[figure]++ }) }

// check counts a request that failed.
func (m *meter) check(err error) {
	if err != nil {
		m.count(failures)
	}
}

// query counts a query, which runs until done is called.
func (m *meter) query() (done func()) {
	m.locked(func() {
		m.queryStarts = append(m.queryStarts, time.Since(m.start))
		m.running++
		m.figures[atOnce] = max(m.figures[atOnce], m.running)
	})
	return func() { m.locked(func() { m.running-- }) }
}

// timed times a request, which runs until done is called. The lab must not hold such a request up.
func (m *meter) timed() (done func()) {
	start := time.Now()
	return func() {
		took := time.Since(start)
		m.locked(func() { m.latencies = append(m.latencies, took) })
	}
}

// read makes one measured request.
func (m *meter) read(get lookup, id uint64) {
	due, done := m.newest(id), m.timed()
	got, err := get(id)
	done()
	if m.check(err); err == nil && got.Version < due {
		m.count(staleReads)
	}
}

// acknowledge notes that a write has returned. A read that starts later and gets an older version is stale.
func (m *meter) acknowledge(written row, err error) {
	if m.check(err); err == nil {
		m.locked(func() { m.acknowledged[written.ID] = max(m.acknowledged[written.ID], written.Version) })
	}
}

func (m *meter) newest(id uint64) (version int) {
	m.locked(func() { version = m.acknowledged[id] })
	return version
}

func (m *meter) startTimeline() { m.locked(func() { m.narrating = true }) }

// step adds to the timeline, if one has been started.
func (m *meter) step(actor, action text) {
	m.locked(func() {
		if m.narrating {
			m.timeline = append(m.timeline, step{actor: actor, action: action})
		}
	})
}

func (m *meter) outcome(v variant) outcome {
	m.mu.Lock()
	defer m.mu.Unlock()
	o := outcome{variant: v, figures: maps.Clone(m.figures), timeline: m.timeline, overTime: make([]int, time.Since(m.start)/tenth+1)}
	for _, at := range m.queryStarts {
		o.overTime[at/tenth]++
	}
	o.figures[queries] = float64(len(m.queryStarts))
	o.figures[peak] = float64(slices.Max(o.overTime) * tenthsPerSecond)
	if slices.Sort(m.latencies); len(m.latencies) > 0 {
		o.figures[median] = m.latencies[len(m.latencies)/2].Seconds() * 1000
		o.figures[p99] = m.latencies[len(m.latencies)*99/100].Seconds() * 1000
	}
	for name, value := range o.figures {
		o.figures[name] = rounded(value)
	}
	return o
}

// rounded drops the digits that are only noise.
func rounded(value float64) float64 {
	if value >= 10 {
		return math.Round(value)
	}
	return math.Round(value*100) / 100
}
