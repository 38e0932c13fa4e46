package redisconn

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"

	"shopreview/internal/logging"
)

// The circuit breaker (熔断, lesson 08) opens after a few failures in a row. While it is open, commands fail
// at once, so that no request waits for a dead Redis. Once a second it lets one command through, as a test.
const (
	failuresToOpen = 3
	retryAfter     = time.Second
)

// Breaker is a go-redis hook for one server, so that on Cluster a dead shard affects only its own keys.
type Breaker struct {
	circuit *gobreaker.TwoStepCircuitBreaker[struct{}]
	refusal func() error // a reason not to use this Redis at all, or nil
}

var errCallerGaveUp = errors.New("the caller's time ran out, which says nothing about Redis")

// NewBreaker returns a closed breaker.
func NewBreaker(server string, log *logging.Log) *Breaker {
	return &Breaker{refusal: func() error { return nil }, circuit: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:      retryAfter,
		ReadyToTrip:  func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= failuresToOpen },
		IsSuccessful: func(err error) bool { return err == nil || isReply(err) || errors.Is(err, errReplica) },
		IsExcluded:   func(err error) bool { return errors.Is(err, errCallerGaveUp) },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				log.Warn.Printf("Redis (%s) is down: reads go to the database, and writes get 503", server)
			} else if to == gobreaker.StateClosed {
				log.Info.Printf("Redis (%s) is back", server)
			}
		},
	})}
}

// isReply reports whether an error came from the server. Any reply, even a miss, shows that the server is up.
func isReply(err error) bool {
	_, replied := errors.AsType[redis.Error](err)
	return replied
}

// Open reports whether the server counts as down.
func (b *Breaker) Open() bool { return b.circuit.State() != gobreaker.StateClosed }

type insideKey struct{}

func (b *Breaker) guard(ctx context.Context, send func(context.Context) error) error {
	if ctx.Value(insideKey{}) != nil { // This is a new connection's handshake, inside a command that we let through.
		return send(ctx)
	}
	if err := errors.Join(ctx.Err(), b.refusal()); err != nil {
		return err
	}
	done, err := b.circuit.Allow()
	if err != nil {
		return err
	}
	err = send(context.WithValue(ctx, insideKey{}, true))
	if deadline, has := ctx.Deadline(); err != nil && (ctx.Err() != nil || has && time.Until(deadline) <= 0) {
		done(errCallerGaveUp)
	} else {
		done(err)
	}
	return err
}

// DialHook implements redis.Hook.
func (b *Breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

// ProcessHook implements redis.Hook.
func (b *Breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := b.guard(ctx, func(ctx context.Context) error { return next(ctx, cmd) })
		if failed, _ := errors.AsType[*net.OpError](err); err == nil || isReply(err) || failed != nil && failed.Op == "dial" {
			return err
		}
		// The command may have been executed. The Cluster client would send it again if it recognised the error.
		return lostReply{err}
	}
}

// lostReply hides the error that it holds from errors.Is, because it has no Unwrap method.
type lostReply struct{ error }

// ProcessPipelineHook implements redis.Hook. The Cluster client may send a pipeline twice, so ours must be idempotent.
func (b *Breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		sent := false
		err := b.guard(ctx, func(ctx context.Context) error { sent = true; return next(ctx, cmds) })
		if !sent {
			for _, cmd := range cmds {
				cmd.SetErr(err) // Otherwise a GET would look like an empty value, and a DEL as if it had worked.
			}
		}
		return err
	}
}
