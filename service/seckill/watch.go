package seckill

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/redisconn"
)

// This file tells consumer.go which Streams to look at, so that it sends Redis nothing while nobody is buying.
//
// A server announces a sale to all servers before it admits buyers. They watch its Stream for a few seconds,
// and after that until it is empty. A server that has just started, or was cut off, looks for Streams with SCAN.
const (
	consumeEvery = 500 * time.Millisecond
	watchFor     = 3 * recheckAfter
)

// watched holds the vouchers whose Streams may have entries.
type watched struct {
	mu    sync.Mutex
	until map[uint64]time.Time
}

// Run stores the orders that were admitted and then abandoned, by any server. It returns when ctx ends.
func (s *Seller) Run(ctx context.Context) {
	var listening sync.WaitGroup
	defer listening.Wait()
	listening.Go(func() { s.listen(ctx) })
	redisconn.Every(ctx, consumeEvery, func(ctx context.Context) {
		s.sales.forgetUnused()
		var consumers sync.WaitGroup
		for id, until := range s.watched.all() {
			consumers.Go(func() {
				lapsed := time.Now().After(until)
				// Any other error is an outage, which buyers and the circuit breaker report. We try again in the next round.
				if empty, err := s.sale(id).consume(ctx); empty && lapsed || lacksStreams(err) {
					s.watched.remove(id, until)
				}
			})
		}
		consumers.Wait()
	})
}

func (s *Seller) channel() string { return s.KeyPrefix + "active" }

func (s *Seller) announce(ctx context.Context, voucherID uint64) {
	s.watched.add(voucherID)
	s.Redis.Publish(ctx, s.channel(), voucherID) // If this fails, the others start watching with their own next buyer.
}

func (s *Seller) listen(ctx context.Context) {
	for ctx.Err() == nil {
		s.listenUntilError(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func (s *Seller) listenUntilError(ctx context.Context) {
	subscription := s.Redis.Subscribe(ctx, s.channel())
	defer subscription.Close()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for {
		received, err := subscription.Receive(ctx)
		switch received := received.(type) {
		case *redis.Subscription:
			err = redisconn.EachMaster(ctx, s.Redis, s.watchExistingStreams)
		case *redis.Message:
			if id, err := strconv.ParseUint(received.Payload, 10, 63); err == nil {
				s.watched.add(id)
			}
		}
		if err != nil {
			return
		}
	}
}

func (s *Seller) watchExistingStreams(ctx context.Context, server redis.Cmdable) error {
	found := server.Scan(ctx, 0, s.KeyPrefix+strings.Replace(streamKeyFormat, "%d", "*", 1), 2000).Iterator()
	for key := range found.Vals(ctx) {
		var id uint64
		if _, err := fmt.Sscanf(key, s.KeyPrefix+streamKeyFormat, &id); err == nil {
			s.watched.add(id)
		}
	}
	return found.Err()
}

func (w *watched) add(id uint64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.until[id] = time.Now().Add(watchFor)
}

func (w *watched) all() map[uint64]time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.until)
}

// remove keeps a voucher that has been announced again in the meantime.
func (w *watched) remove(id uint64, until time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.until[id].Equal(until) {
		delete(w.until, id)
	}
}
