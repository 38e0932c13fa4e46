package redisconn

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"
)

// Invalidations tells the local tier (service/cache/local.go) until when a key is known to have been unchanged.
//
// It uses Redis's own client-side caching, on a connection of its own:
//
//	CLIENT TRACKING ON REDIRECT <this connection's id> BCAST PREFIX cache:
//	SUBSCRIBE __redis__:invalidate
//
// Redis then reports each of our keys that changes, expires or is evicted. It sends those reports and its PONGs
// in order, so a PONG proves that we have seen the report of every write that was done when the PING was sent.
//
// The zero value knows nothing, which is also the state on Cluster, on the embedded Redis and on Redis before 6.
type Invalidations struct {
	answeredPing moment          // when we sent the last PING that Redis has answered
	allChanged   moment          // the last flush, or break in the connection
	changed      [1 << 17]moment // the last report of any key that has this slot

	window      time.Duration
	lastLookup  moment
	busy        chan struct{}          // receives a value when a PING is wanted
	expectedRun atomic.Pointer[string] // the run_id of the server that our commands go to
}

// moment is a time on the monotonic clock that goroutines can share.
type moment struct{ sinceEpoch atomic.Int64 }

var epoch = time.Now().Add(-time.Hour)

func (m *moment) set(t time.Time) { m.sinceEpoch.Store(int64(t.Sub(epoch))) }
func (m *moment) get() time.Time  { return epoch.Add(time.Duration(m.sinceEpoch.Load())) }

// CurrentAt returns the last moment when a key, fetched from Redis at the given time, is known to have been unchanged.
func (v *Invalidations) CurrentAt(slot int, fetched time.Time) time.Time {
	pinged := v.answeredPing.get() // This is read first, so that we see every report that came before its PONG.
	if pinged.Before(fetched) || !v.changed[slot].get().Before(fetched) || !v.allChanged.get().Before(fetched) {
		return fetched
	}
	return pinged
}

// Slot returns the number under which the changes to a key are recorded. Keys may share one, which only ends a lease early.
func (v *Invalidations) Slot(key string) int {
	return int(xxhash.Sum64String(key) % uint64(len(v.changed)))
}

// Pinging reports whether Redis has answered a PING in the last second.
func (v *Invalidations) Pinging(now time.Time) bool {
	return now.Sub(v.answeredPing.get()) < time.Second
}

// NoteLookup asks for a PING if the lookup before this one was less than a window ago.
func (v *Invalidations) NoteLookup(now time.Time) {
	gap := now.Sub(v.lastLookup.get())
	if gap < time.Millisecond { // Under load, most lookups write nothing that the cores would have to share.
		return
	}
	if v.lastLookup.set(now); gap < v.window {
		select {
		case v.busy <- struct{}{}:
		default:
		}
	}
}

func (v *Invalidations) distrustAll() { v.allChanged.set(time.Now()) }

// expectRun is called before any command goes to a server. After a failover, the old master's PONGs prove nothing.
func (v *Invalidations) expectRun(runID string) { v.expectedRun.Store(&runID) }

func (v *Invalidations) expects(runID *string) bool {
	expected := v.expectedRun.Load()
	return expected != nil && runID != nil && *expected == *runID
}

// listen keeps the connection up until ctx ends.
func (r *Redis) listen(ctx context.Context) {
	for ctx.Err() == nil {
		pause := 100 * time.Millisecond
		if err := r.listenOnce(ctx); isReply(err) {
			pause = time.Minute // This Redis has no tracking.
		} else if errors.Is(err, errNotJoined) || !r.Invalidations.Pinging(time.Now()) {
			pause = watchEvery
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// listenOnce returns at the first error. A flush is one too, since go-redis cannot parse its report.
func (r *Redis) listenOnce(ctx context.Context) error {
	if err := r.refusal(); err != nil {
		return err
	}
	var runID atomic.Pointer[string]
	client, _ := dial(r.url, func(_ string, newClient newServer) *redis.Client {
		return newClient(func(ctx context.Context, conn *redis.Conn) error { return r.startTracking(ctx, conn, &runID) })
	})
	defer client.Close()
	subscription := client.Subscribe(ctx, "__redis__:invalidate")
	defer subscription.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	v, pongs := r.Invalidations, make(chan struct{}, 1)
	go func() {
		defer subscription.Close() // This ends the loop below.
		v.ping(ctx, subscription, pongs, func() bool { return r.refusal() == nil && v.expects(runID.Load()) })
	}()
	defer v.distrustAll()
	for {
		received, err := subscription.Receive(ctx)
		if err != nil {
			return err
		}
		switch message := received.(type) {
		case *redis.Subscription: // Anything may have changed before this point.
			v.distrustAll()
		case *redis.Message:
			for _, key := range message.PayloadSlice {
				v.changed[v.Slot(key)].set(time.Now())
			}
		case *redis.Pong:
			pongs <- struct{}{}
		}
	}
}

var errTrackedTwice = errors.New("the invalidation connection broke")

// startTracking runs on each new connection of listenOnce's client. It refuses go-redis's silent reconnection.
func (r *Redis) startTracking(ctx context.Context, conn *redis.Conn, runID *atomic.Pointer[string]) error {
	info := conn.InfoMap(ctx)
	if info.Err() != nil || info.Item("Replication", "role") == "" { // A sentinel has no role.
		return info.Err()
	}
	id, err := conn.ClientID(ctx).Result()
	if err != nil {
		return err
	}
	if err := conn.Do(ctx, "CLIENT", "TRACKING", "ON", "REDIRECT", id, "BCAST", "PREFIX", r.keys.Prefix).Err(); err != nil {
		return err
	}
	if !runID.CompareAndSwap(nil, new(runIDOf(info))) {
		return errTrackedTwice
	}
	return nil
}

// ping sends a PING four times per window, but only while lookups come faster than one per window.
// At a person's speed every read therefore goes to Redis, and MONITOR shows what the lesson shows.
func (v *Invalidations) ping(ctx context.Context, subscription *redis.PubSub, pongs <-chan struct{}, trusted func() bool) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-v.busy:
		}
		sent := time.Now()
		if subscription.Ping(ctx) != nil {
			return
		}
		select {
		case <-pongs:
		case <-time.After(time.Second):
			return
		}
		if !trusted() {
			return
		}
		v.answeredPing.set(sent)
		time.Sleep(v.window/4 - time.Since(sent))
	}
}
