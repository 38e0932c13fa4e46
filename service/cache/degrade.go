package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"

	"shopreview/internal/logging"
	"shopreview/repo"
)

// Degrading, against an avalanche when Redis is down (lesson 08).
//
// A read that Redis fails goes to the database, under the cap of limit.go. A write fails, since it
// cannot delete its entry. After a few failures a breaker stops asking, so nobody waits for the timeout.
const (
	redisTimeout = 200 * time.Millisecond
	tripAfter    = 3 // failures in a row
	retryAfter   = time.Second
)

// readDatabase answers without Redis. It holds no lock, so it must store nothing.
func (c *Cache[T]) readDatabase(ctx context.Context, id uint64) (Answer, error) {
	entries, err := c.load(ctx, repo.Plain, id)
	return Answer{entries[id], FromDatabase}, err
}

// Breaker is a go-redis hook for one server, so that on Cluster a dead shard degrades only its own keys.
type Breaker struct {
	circuit *gobreaker.TwoStepCircuitBreaker[struct{}]
}

// NewBreaker returns a closed breaker.
func NewBreaker(server string, log *logging.Log) *Breaker {
	return &Breaker{gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     retryAfter,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= tripAfter },
		IsSuccessful: func(err error) bool { // any reply, a miss included, shows that the server is up
			_, replied := errors.AsType[redis.Error](err)
			return err == nil || replied || errors.Is(err, errReplica)
		},
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				log.Warn.Printf("Redis (%s) is down: reads go to the database, and writes get 503", server)
			} else if to == gobreaker.StateClosed {
				log.Info.Printf("Redis (%s) is back", server)
			}
		},
	})}
}

// Open reports whether the server counts as down.
func (b *Breaker) Open() bool { return b.circuit.State() != gobreaker.StateClosed }

type guardedKey struct{}

func (b *Breaker) guard(ctx context.Context, send func(context.Context) error) error {
	if ctx.Value(guardedKey{}) != nil { // a new connection's handshake, inside a call that we let through
		return send(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	done, err := b.circuit.Allow()
	if err != nil {
		return err
	}
	// The timeout is the call's own: a caller in a hurry says nothing about Redis.
	ctx, cancel := context.WithTimeout(context.WithValue(context.Background(), guardedKey{}, true), redisTimeout)
	defer cancel()
	err = send(ctx)
	done(err)
	return err
}

// DialHook implements redis.Hook.
func (b *Breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

// ProcessHook implements redis.Hook.
func (b *Breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return b.guard(ctx, func(ctx context.Context) error { return next(ctx, cmd) })
	}
}

// ProcessPipelineHook implements redis.Hook.
func (b *Breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		sent := false
		err := b.guard(ctx, func(ctx context.Context) error { sent = true; return next(ctx, cmds) })
		if !sent {
			for _, cmd := range cmds {
				cmd.SetErr(err) // or a GET would look like an empty marker, and a DEL as if it had worked
			}
		}
		return err
	}
}
