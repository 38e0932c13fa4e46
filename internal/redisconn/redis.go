// Package redisconn connects to Redis, Sentinel or Cluster, and decides when that Redis can be trusted.
//
// It is plumbing, and a first reading can skip it. The services see an ordinary go-redis client.
package redisconn

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
)

// Keys says what we keep in Redis. Whatever else is there is never touched.
type Keys struct {
	Prefix       string   // begins the keys whose changes the local tier needs to know of
	Entries      []string // patterns of the keys that are only copies of the database
	DeleteLogins func(ctx context.Context, server redis.Cmdable) error
}

// Redis is the server's connection. Each Redis server has a circuit breaker and a restart check in front of it.
type Redis struct {
	Client        redis.UniversalClient
	Invalidations *Invalidations

	url      string
	database string // identifies the database whose rows we cache
	keys     Keys
	log      *logging.Log

	checked   redis.UniversalClient // Client, without the pipelining
	unchecked redis.UniversalClient // without the breakers and the checks too
	servers   sync.Map              // the *server behind each *redis.Client
	owner     owner
	started   atomic.Bool // Start has returned, so requests may be waiting for us
	cold      atomic.Bool // our entries may be gone, and the hot ones have not been warmed since
}

const concurrentBatches = 8

// New returns a connection that refuses every command until Start has been called. window is that of the local tier.
func New(url, database string, window time.Duration, log *logging.Log) (r *Redis, err error) {
	invalidations := &Invalidations{window: window, busy: make(chan struct{}, 1)}
	r = &Redis{Invalidations: invalidations, url: url, database: database, log: log, owner: owner{field: rand.Text()}}
	if r.unchecked, err = Dial(url); err != nil {
		return nil, err
	}
	r.checked, _ = dial(url, r.newServer) // The same URL has just been parsed.
	r.Client = r.checked
	if single, ok := r.checked.(*redis.Client); ok {
		// Commands that arrive together share a round trip. go-redis calls this experimental, but logged-in reads and
		// the flash sale need its speed. We do not use it on Cluster, where a frozen shard would hold up the others.
		r.Client, err = single.AutoPipelineWithOptions(&redis.AutoPipelineOptions{MaxBatchSize: 64, MaxConcurrentBatches: concurrentBatches, Unordered: true})
	}
	return r, err
}

// Start makes the first contact. It fails if the settings are wrong, but not if Redis is only down.
func (r *Redis) Start(ctx context.Context, keys Keys) error {
	r.keys = keys
	r.cold.Store(true)
	defer r.started.Store(true)
	err := r.keepUp(ctx)
	_, moved := redis.IsMovedError(err)
	switch {
	case err == nil:
		r.openConnections(ctx)
		return nil
	case errors.Is(err, errClearing):
		return nil
	case !r.isCluster() && (moved || redis.IsClusterDownError(err)):
		return errClusterNode
	case errors.Is(err, errOtherDatabase) || errors.Is(err, errClusterNode):
		return err
	case errors.Is(err, errReplica) || redis.IsReadOnlyError(err):
		if !strings.Contains(r.url, "master_name=") { // Under Sentinel, a failover is in progress.
			return errReplica
		}
	case isReply(err) && !redis.IsLoadingError(err) && !redis.IsClusterDownError(err) && !redis.IsOOMError(err):
		return fmt.Errorf("correct the password or the database number in REDIS_URL (write a %% in the password as %%25): Redis answered %w", err)
	}
	r.log.Warn.Printf("cannot reach Redis: start it, or correct REDIS_URL. Until then, reads go to the database and writes get 503 (%v)", err)
	return nil
}

// openConnections does the handshakes in advance. To a distant Redis each takes several round trips, which a request cannot spare.
func (r *Redis) openConnections(ctx context.Context) {
	var pings sync.WaitGroup
	for range concurrentBatches + 2 { // The other two are for pipelines, and for keepUp.
		pings.Go(func() { r.checked.Ping(ctx) })
	}
	pings.Wait()
}

// keepUp renews our record in Redis and repeats the restart check, which is how we notice a FLUSHALL.
func (r *Redis) keepUp(ctx context.Context) error {
	if err := r.announce(ctx); err != nil && !r.owner.joined.Load() {
		return err
	}
	return EachMaster(ctx, r.checked, func(ctx context.Context, client redis.Cmdable) error {
		s, _ := r.servers.Load(client)
		return s.(*server).check(ctx, client)
	})
}

// WarmIfCold calls warm if Redis may have lost our entries since warm last succeeded.
func (r *Redis) WarmIfCold(ctx context.Context, warm func(context.Context) error) {
	if r.cold.Swap(false) && warm(ctx) != nil {
		r.cold.Store(true)
	}
}

const watchEvery = time.Second

// Watch notices a flush, a restart or a failover even when no request comes, and listens for invalidations.
// It returns when ctx ends.
func (r *Redis) Watch(ctx context.Context, warm func(context.Context) error) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	if !r.isCluster() {
		jobs.Go(func() { r.listen(ctx) })
	}
	jobs.Go(func() { Every(ctx, watchEvery, func(ctx context.Context) { r.WarmIfCold(ctx, warm) }) })
	Every(ctx, watchEvery, func(ctx context.Context) {
		if err := r.keepUp(ctx); errors.Is(err, errOtherDatabase) { // The breaker reports an outage.
			r.log.Warn.Printf("not using Redis: %v", err)
		}
	})
}

// Every does a piece of background work once per period, until ctx ends.
func Every(ctx context.Context, period time.Duration, work func(context.Context)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(period):
			work(ctx)
		}
	}
}

func (r *Redis) isCluster() bool {
	_, cluster := r.checked.(*redis.ClusterClient)
	return cluster
}

// DeleteKeys deletes every key that matches one of the patterns.
func (r *Redis) DeleteKeys(ctx context.Context, patterns ...string) error {
	return DeleteKeys(ctx, r.checked, patterns...)
}

// OpenBreakers returns the number of servers that count as down.
func (r *Redis) OpenBreakers() (open int) {
	for _, s := range r.servers.Range {
		if s.(*server).breaker.Open() || !r.owner.joined.Load() {
			open++
		}
	}
	return open
}

// Close removes our record from Redis, and releases the connections.
func (r *Redis) Close() error {
	r.leave()
	return errors.Join(r.checked.Close(), r.unchecked.Close())
}
