// Package metrics shows Prometheus the counters that the cache keeps, and times the routes.
package metrics

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"shopreview/service/cache"
)

// Metrics serves /metrics.
type Metrics struct {
	http.Handler
	factory promauto.Factory
	latency *prometheus.HistogramVec
}

// New returns the metrics of one process.
func New(redis *cache.Redis, limits *cache.Limits, caches map[string]*cache.Stats) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		factory: promauto.With(prometheus.WrapRegistererWithPrefix("shopreview_", registry)),
	}
	m.latency = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.0005, 4, 7),
	}, []string{"method", "route"})
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "breaker_open", Help: "Redis servers whose breaker is open."},
		func() float64 { return float64(redis.OpenBreakers()) })

	for name, limit := range map[string]*cache.Limit{"lookups": limits.Lookups, "lists": limits.Lists, "scans": limits.Scans, "writes": limits.Writes} {
		m.counter("shed_requests_total", "Requests that gave up waiting for the database.", &limit.Shed, prometheus.Labels{"limit": name})
	}
	for name, stats := range caches {
		labels := prometheus.Labels{"cache": name}
		m.counter("database_loads_total", "Queries that the cache sent to the database.", &stats.Loads, labels)
		m.counter("lock_waits_total", "Fetches that waited for someone else's rebuild.", &stats.LockWaits, labels)
		m.counter("rejected_stores_total", "Rebuilds that had lost their lock, and stored nothing.", &stats.RejectedStores, labels)
		m.counter("bloom_rejections_total", "Lookups that the Bloom filter answered.", &stats.Answers[cache.FromBloom], labels)
		for tier := range stats.Answers {
			m.counter("cache_answers_total", "Single-row lookups, by the tier that answered.", &stats.Answers[tier],
				prometheus.Labels{"cache": name, "tier": cache.Tier(tier).String()})
		}
	}
	return m
}

func (m *Metrics) counter(name, help string, count *atomic.Int64, labels prometheus.Labels) {
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels},
		func() float64 { return float64(count.Load()) })
}

// Route returns the function that records a route's latency.
func (m *Metrics) Route(method, path string) func(time.Duration) {
	histogram := m.latency.WithLabelValues(method, path)
	return func(took time.Duration) { histogram.Observe(took.Seconds()) }
}
