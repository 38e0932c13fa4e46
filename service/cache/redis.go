package cache

import (
	"cmp"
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

	db      *repo.DB
	keys    Keys
	log     *logging.Log
	direct  redis.UniversalClient // Client, without the pipelining
	ungated redis.UniversalClient // without the breakers and gates too

	servers  sync.Map               // the server of each *redis.Client
	pairing  atomic.Pointer[string] // see pairing.go
	alone    atomic.Bool
	verified sync.Map    // the markers that were once found right
	cold     atomic.Bool // our keys were deleted, and the hot ones are not back yet
}

type server struct {
	gate    *gate
	breaker *Breaker
}

// Connect fails if the settings are wrong, but not if Redis is only down.
func Connect(ctx context.Context, url string, db *repo.DB, keys Keys, log *logging.Log) (_ *Redis, err error) {
	r := &Redis{db: db, keys: keys, log: log}
	if r.ungated, err = Dial(url); err != nil {
		return nil, err
	}
	r.direct, _ = dial(url, r.guard) // the URL has just parsed
	r.Client = r.direct
	if single, ok := r.direct.(*redis.Client); ok {
		// Commands that arrive together share a round trip. Not on Cluster, where a frozen shard would hold up the rest.
		// Each caller waits for its reply, so batches need no order. Small ones let Redis work while we do.
		r.Client, err = single.AutoPipelineWithOptions(&redis.AutoPipelineOptions{MaxBatchSize: 24, MaxConcurrentBatches: 4, Unordered: true})
	}
	if err = errors.Join(err, r.claim(ctx)); err == nil {
		err = r.firstContact(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.cold.Store(true)
	return r, nil
}

// firstContact tells a wrong setting from an outage.
func (r *Redis) firstContact(ctx context.Context) error {
	err := r.pairPatiently(ctx)
	if _, moved := redis.IsMovedError(err); !r.isCluster() && (moved || redis.IsClusterDownError(err)) {
		return errClusterNode
	} else if err == nil {
		err = cmp.Or(r.recheck(ctx), r.claim(ctx))
	}
	_, refused := errors.AsType[redis.Error](err)
	switch {
	case err == nil || errors.Is(err, errClearing):
	case mismatched(err) || errors.Is(err, errReplica) || errors.Is(err, errClusterNode):
		return err
	case refused && !redis.IsLoadingError(err) && !redis.IsClusterDownError(err) && !redis.IsOOMError(err):
		return fmt.Errorf("correct the password or database in REDIS_URL: Redis answered %w", err)
	default:
		r.log.Warn.Printf("cannot reach Redis: start it, or correct REDIS_URL. Until then, reads go to the database and writes get 503 (%v)", err)
	}
	return nil
}

func (r *Redis) guard(name string, newClient newServer) *redis.Client {
	s := server{&gate{Redis: r, newClient: newClient}, NewBreaker(name, r.log)}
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
	var both sync.WaitGroup
	both.Go(func() { Every(ctx, watchEvery, r.stayPaired) })
	Every(ctx, watchEvery, func(ctx context.Context) {
		_ = r.recheck(ctx) // the breaker reports an outage
		r.WarmIfCold(ctx, warm)
	})
	both.Wait()
}

func (r *Redis) isCluster() bool {
	_, cluster := r.direct.(*redis.ClusterClient)
	return cluster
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
func (r *Redis) Close() error { return errors.Join(r.direct.Close(), r.ungated.Close()) }
