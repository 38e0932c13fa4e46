package seckill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// In the course, a consumer group stores every order. Here the buyer's own server stores it, and removes
// its entry a few milliseconds later. The group is for the entries that stay: their server has died,
// or the database was down, or Redis's reply was lost.
//
//	XREADGROUP    puts the new entries on the group's pending list, where Redis times how long each one is idle
//	XPENDING      finds those that have been idle for longer than a buyer waits
//	XCLAIM        gives each of them to one server only
//	XACK, XDEL    remove an entry when the database has decided it
const (
	group          = "orders"
	consumer       = "shopreview" // All servers can use one name, because any of them may claim any entry.
	abandonedAfter = 1500 * time.Millisecond
)

// consume stores the abandoned entries of the sale's Stream, and reports whether the Stream was empty.
func (s *sale) consume(ctx context.Context) (empty bool, err error) {
	if length, err := s.Redis.XLen(ctx, s.keys.stream).Result(); err != nil || length == 0 {
		return err == nil, err
	}
	abandoned, err := s.findAbandoned(ctx)
	if err != nil {
		return false, err
	}
	for ids := range slices.Chunk(abandoned, maxBatch) {
		if err := s.claimAndStore(ctx, ids); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (s *sale) findAbandoned(ctx context.Context) (ids []string, err error) {
	readNew := &redis.XReadGroupArgs{Group: group, Consumer: consumer, Streams: []string{s.keys.stream, ">"}, Count: maxWaiting, Block: -1}
	err = s.Redis.XReadGroup(ctx, readNew).Err()
	if redis.HasErrorPrefix(err, "NOGROUP") {
		_ = s.Redis.XGroupCreate(ctx, s.keys.stream, group, "0").Err() // Another server may have been quicker.
		err = s.Redis.XReadGroup(ctx, readNew).Err()
	}
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, err
	}
	// XAUTOCLAIM would save a step, but it needs Redis 6.2.
	pending, err := s.Redis.XPendingExt(ctx, &redis.XPendingExtArgs{Stream: s.keys.stream, Group: group, Start: "-", End: "+", Count: maxWaiting}).Result()
	for _, waiting := range pending {
		if waiting.Idle >= abandonedAfter {
			ids = append(ids, waiting.ID)
		}
	}
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return ids, err
}

func (s *sale) claimAndStore(ctx context.Context, ids []string) error {
	row, err := s.DB.Sale(ctx, s.id)
	if mayPass(err) { // After any other error the sale is gone, and no entry has its identity.
		return err
	}
	messages, err := s.Redis.XClaim(ctx, &redis.XClaimArgs{Stream: s.keys.stream, Group: group, Consumer: consumer, MinIdle: abandonedAfter, Messages: ids}).Result()
	if err != nil {
		return err
	}
	var entries []entry
	var foreign []string
	for _, message := range messages {
		if admitted, ok := s.parse(message); ok && message.Values["sale"] == row.Identity {
			entries = append(entries, admitted)
		} else {
			foreign = append(foreign, message.ID)
			s.Log.Warn.Printf("dropping the entry %s of %s, which is not an order of this database's sale", message.ID, s.keys.stream)
		}
	}
	s.removeEntries(foreign)
	if len(entries) == 0 {
		return nil
	}
	verdicts, decided := s.storeEntries(entries)
	for i, verdict := range verdicts {
		if errors.Is(verdict, model.ErrInternal) {
			s.Log.Warn.Printf("dropping the order %d, which the database rejects: %v", entries[i].order.ID, verdict)
		}
	}
	s.removeEntries(decided)
	return nil
}

func (s *sale) parse(message redis.XMessage) (admitted entry, ok bool) {
	orderID, badOrder := strconv.ParseUint(fmt.Sprint(message.Values["id"]), 10, 63)
	userID, badUser := strconv.ParseUint(fmt.Sprint(message.Values["userId"]), 10, 63)
	return entry{streamID: message.ID, order: model.Order{ID: orderID, UserID: userID, VoucherID: s.id}}, badOrder == nil && badUser == nil
}

// removeScript does both steps at once. An entry that was acknowledged but not deleted would stay for ever.
var removeScript = redis.NewScript(`
redis.call("XACK", KEYS[1], "` + group + `", unpack(ARGV))
return redis.call("XDEL", KEYS[1], unpack(ARGV))`)

// removeEntries may fail. The entries are then stored again later, which changes nothing.
func (s *sale) removeEntries(ids []string) {
	if len(ids) > 0 {
		removeScript.Run(context.Background(), s.Redis, []string{s.keys.stream}, ids)
	}
}
