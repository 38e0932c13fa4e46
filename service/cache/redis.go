package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/repo"
)

// Keys are the patterns of our keys. Whatever else is in Redis is never touched.
type Keys struct {
	Entries []string // with their locks
	Logins  string
}

// Redis is the server's connection: a breaker (degrade.go) and a gate (rewind.go) in front of each server.
type Redis struct {
	Client redis.UniversalClient
	Alone  bool // no other process was using the database when this one started

	db      *repo.DB
	keys    Keys
	log     *logging.Log
	direct  redis.UniversalClient // Client, without the pipelining
	cluster bool

	servers  sync.Map               // the server of each *redis.Client
	pairing  atomic.Pointer[string] // see pairing.go
	verified sync.Map               // the markers that were once found right
	cold     atomic.Bool            // our keys were deleted, and the hot ones are not back yet
}

type server struct {
	gate    *gate
	breaker *Breaker
}

// Connect fails if the settings are wrong, but not if Redis is only down.
func Connect(ctx context.Context, url string, db *repo.DB, keys Keys, log *logging.Log) (*Redis, error) {
	ungated, err := Dial(url)
	if err != nil {
		return nil, err
	}
	defer ungated.Close()
	r := &Redis{db: db, keys: keys, log: log}
	_, r.cluster = ungated.(*redis.ClusterClient)
	if r.Alone, err = db.Announce(ctx); err != nil {
		return nil, err
	}
	if err := r.pair(ctx, ungated); err != nil {
		return nil, err
	}
	if r.direct, err = dial(url, r.guard); err != nil {
		return nil, err
	}
	r.Client = r.direct
	if single, ok := r.direct.(*redis.Client); ok {
		// Commands that arrive together share a round trip. Not on Cluster, where a frozen shard would hold up the rest.
		// Each caller waits for its reply, so batches need no order. Small ones let Redis work while we do.
		batches := &redis.AutoPipelineOptions{MaxBatchSize: 24, MaxConcurrentBatches: 4, Unordered: true}
		if r.Client, err = single.AutoPipelineWithOptions(batches); err != nil {
			return nil, err
		}
	}

	err = r.recheck(ctx)
	_, refused := errors.AsType[redis.Error](err)
	switch {
	case errors.Is(err, errReplica) || errors.Is(err, errClusterNode):
		return nil, errors.Join(err, r.Close())
	case refused && !redis.IsLoadingError(err) && !redis.IsClusterDownError(err) && !redis.IsOOMError(err):
		return nil, errors.Join(fmt.Errorf("correct the password or database in REDIS_URL: Redis answered %w", err), r.Close())
	case err != nil && !errors.Is(err, errClearing):
		log.Warn.Printf("cannot reach Redis: start it, or correct REDIS_URL. Until then, reads go to the database and writes get 503 (%v)", err)
	}
	r.cold.Store(true)
	return r, nil
}

func (r *Redis) guard(name string, newClient newServer) *redis.Client {
	s := server{&gate{Redis: r, ungated: newClient}, NewBreaker(name, r.log)}
	client := newClient(func(ctx context.Context, conn *redis.Conn) error { return s.gate.admit(ctx, conn) })
	client.AddHook(s.breaker)
	r.servers.Store(client, s)
	return client
}

// recheck runs the gates again, which is how a FLUSHALL gets noticed.
func (r *Redis) recheck(ctx context.Context) error {
	return eachMaster(ctx, r.direct, func(ctx context.Context, client *redis.Client) error {
		s, _ := r.servers.Load(client)
		return s.(server).gate.admit(ctx, client)
	})
}

const watchEvery = time.Second

// WarmIfCold calls warm if Redis may have lost our keys since warm last succeeded.
func (r *Redis) WarmIfCold(ctx context.Context, warm func(context.Context) error) {
	if r.cold.Swap(false) && warm(ctx) != nil {
		r.cold.Store(true)
	}
}

// Watch notices a flush, a restart or a failover even when no request comes. It returns when ctx ends.
func (r *Redis) Watch(ctx context.Context, warm func(context.Context) error) {
	Every(ctx, watchEvery, func(ctx context.Context) {
		_ = r.recheck(ctx) // the breaker reports an outage
		r.WarmIfCold(ctx, warm)
		ctx, cancel := context.WithTimeout(ctx, repo.QueryTimeout)
		defer cancel()
		if _, err := r.db.Announce(ctx); err == nil { // again, in case the process that held the database has left
			_ = r.readPairing(ctx)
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

// OpenBreakers is the number of servers that count as down.
func (r *Redis) OpenBreakers() (open int) {
	for _, s := range r.servers.Range {
		if s.(server).breaker.Open() {
			open++
		}
	}
	return open
}

// Close releases the connections.
func (r *Redis) Close() error { return r.direct.Close() }
