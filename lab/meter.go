package lab

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
)

// Result is what one variant measured.
type Result struct {
	Experiment           string  `json:"experiment"`
	Variant              string  `json:"variant"`
	Cured                bool    `json:"cured"`
	DBQueries            int     `json:"dbQueries"`
	PeakQueriesPerSecond int     `json:"peakQueriesPerSecond"` // in the busiest tenth of a second
	StaleReads           int     `json:"staleReads"`           // older than a write that was done before they began
	Errors               int     `json:"errors"`
	P99Ms                float64 `json:"p99Ms"` // of reads

	File            string   `json:"file,omitempty"` // that holds the cure
	Figures         []Figure `json:"figures,omitempty"`
	Timeline        []Step   `json:"timeline,omitempty"`
	QueriesOverTime []int    `json:"queriesOverTime"` // per tenth of a second
}

// Figure is a measurement that only some experiments have.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Step is one event of a race.
type Step struct {
	Actor  string `json:"actor"`
	Action string `json:"action"`
	Stale  bool   `json:"stale,omitempty"`
}

const tenth = 100 * time.Millisecond

// meter takes a trial's measurements.
type meter struct {
	mu           sync.Mutex
	start        time.Time
	queries      []time.Duration // when each began
	running      int
	mostAtOnce   int
	latencies    []time.Duration
	acknowledged map[uint64]int // the last version of each row that a writer was told is written
	narrating    bool
	found        Result
}

func newMeter() *meter { return &meter{start: time.Now(), acknowledged: map[uint64]int{}} }

func (m *meter) locked(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// begin leaves the setting up out of the figures.
func (m *meter) begin() { m.locked(func() { m.start, m.queries = time.Now(), nil }) }

func (m *meter) query() (done func()) {
	m.locked(func() {
		m.queries = append(m.queries, time.Since(m.start))
		m.running++
		m.mostAtOnce = max(m.mostAtOnce, m.running)
	})
	return func() { m.locked(func() { m.running-- }) }
}

func (m *meter) request(id uint64) (done func(row, error)) {
	var due int
	m.locked(func() { due = m.acknowledged[id] })
	start := time.Now()
	return func(got row, err error) {
		m.check(err)
		m.locked(func() {
			m.latencies = append(m.latencies, time.Since(start))
			if err == nil && got.Version < due {
				m.found.StaleReads++
			}
		})
	}
}

func (m *meter) acknowledge(written row, err error) {
	if m.check(err); err == nil {
		m.locked(func() { m.acknowledged[written.ID] = max(m.acknowledged[written.ID], written.Version) })
	}
}

func (m *meter) check(err error) {
	if err != nil {
		m.locked(func() { m.found.Errors++ })
	}
}

func (m *meter) figure(name string, value float64) {
	m.locked(func() { m.found.Figures = append(m.found.Figures, Figure{name, math.Round(value*100) / 100}) })
}

func (m *meter) startTimeline() { m.locked(func() { m.narrating = true }) }

func (m *meter) step(actor, format string, args ...any) {
	m.locked(func() {
		if m.narrating {
			m.found.Timeline = append(m.found.Timeline, Step{Actor: actor, Action: fmt.Sprintf(format, args...)})
		}
	})
}

// endTimeline ends the story with what the next reader got.
func (m *meter) endTimeline(get func() (row, error)) {
	m.locked(func() { m.narrating = false })
	got, err := get()
	m.check(err)
	m.locked(func() {
		last := Step{Actor: "reader", Action: fmt.Sprintf("a later read gets v%d", got.Version), Stale: got.Version < m.acknowledged[got.ID]}
		m.found.Timeline = append(m.found.Timeline, last)
	})
}

func (m *meter) result(v variant) Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.found
	r.Variant, r.Cured, r.File, r.DBQueries = v.name, v.cure != "", v.cure, len(m.queries)
	r.QueriesOverTime = make([]int, time.Since(m.start)/tenth+1)
	for i, at := range m.queries {
		r.QueriesOverTime[at/tenth]++
		end, _ := slices.BinarySearch(m.queries, at+tenth)
		r.PeakQueriesPerSecond = max(r.PeakQueriesPerSecond, (end-i)*int(time.Second/tenth))
	}
	if slices.Sort(m.latencies); len(m.latencies) > 0 {
		r.P99Ms = float64(m.latencies[len(m.latencies)*99/100].Microseconds()) / 1000
	}
	return r
}
