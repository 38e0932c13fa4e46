package handler

import (
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"shopreview/service/cache"
	"shopreview/service/limit"
)

// Metrics serves /metrics. It shows Prometheus the counters that the services keep, and the latency of each route.
type Metrics struct {
	http.Handler
	factory promauto.Factory
	latency *prometheus.HistogramVec
	routes  map[route]prometheus.Observer
}

// NewMetrics returns the metrics of one process.
func NewMetrics(caches *cache.Group, limits *limit.Limits, openBreakers func() int) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		factory: promauto.With(prometheus.WrapRegistererWithPrefix("shopreview_", registry)),
	}
	m.latency = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.0005, 4, 7),
	}, []string{"method", "route"})
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "breaker_open", Help: "Redis servers whose circuit breaker is open."},
		func() float64 { return float64(openBreakers()) })

	for name, rejected := range map[string]*atomic.Int64{
		"lookups": &limits.Lookups.Rejected, "lists": &limits.Lists.Rejected, "scans": &limits.Scans.Rejected, "writes": &limits.Writes.Rejected,
	} {
		m.counter("shed_requests_total", "Requests that a concurrency limit rejected.", rejected, prometheus.Labels{"limit": name})
	}
	for name, stats := range caches.Members {
		labels := prometheus.Labels{"cache": name}
		m.counter("database_loads_total", "Queries that the cache sent to the database.", &stats.Loads, labels)
		m.counter("lock_waits_total", "Requests that waited for another request's rebuild.", &stats.LockWaits, labels)
		m.counter("rejected_stores_total", "Rebuilds that had lost their lock, and stored nothing.", &stats.RejectedStores, labels)
		m.counter("bloom_rejections_total", "Lookups that the Bloom filter answered.", &stats.Answers[cache.FromBloom], labels)
		for tier := cache.FromBloom; tier <= cache.FromDatabase; tier++ {
			m.counter("cache_answers_total", "Single-row lookups, by the tier that answered.", &stats.Answers[tier],
				prometheus.Labels{"cache": name, "tier": tier.String()})
		}
	}
	return m
}

func (m *Metrics) counter(name, help string, count *atomic.Int64, labels prometheus.Labels) {
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels},
		func() float64 { return float64(count.Load()) })
}

type route struct{ method, path string }

// addRoutes makes each route's histogram once, so that a request only has to find it.
func (m *Metrics) addRoutes(routes gin.RoutesInfo) {
	m.routes = map[route]prometheus.Observer{{}: m.latency.WithLabelValues("", "unknown")}
	for _, r := range routes {
		method := strings.Replace(r.Method, http.MethodHead, http.MethodGet, 1)
		m.routes[route{method: r.Method, path: r.Path}] = m.latency.WithLabelValues(method, strings.TrimPrefix(r.Path, "/api"))
	}
}

func (m *Metrics) observe(c *gin.Context, took time.Duration) {
	histogram, known := m.routes[route{method: c.Request.Method, path: c.FullPath()}]
	if !known {
		histogram = m.routes[route{}]
	}
	histogram.Observe(took.Seconds())
}
