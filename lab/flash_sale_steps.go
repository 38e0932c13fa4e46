package lab

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"

	"shopreview/model"
	"shopreview/repo"
)

// This file has the course's steps, in order. The product has none of them.

// checkThenWrite lets other buyers come between its checks and its writes.
func (s *sale) checkThenWrite() purchase {
	return func(ctx context.Context, _ int, user uint64) (uint64, error) {
		id := s.lastID.Add(1)
		return id, s.order(ctx, id, user, "")
	}
}

// inStock is the optimistic lock (乐观锁): the UPDATE checks the stock again. An INSERT has no such condition.
const inStock = " AND stock > 0"

func (s *sale) optimisticLock() purchase {
	return func(ctx context.Context, _ int, user uint64) (uint64, error) {
		id := s.lastID.Add(1)
		return id, s.order(ctx, id, user, inStock)
	}
}

// processLock is Java's synchronized on the user's id. Each server has its own locks.
func (s *sale) processLock() purchase {
	var locks [saleServers][saleBuyers + 1]sync.Mutex
	buy := s.optimisticLock()
	return func(ctx context.Context, server int, user uint64) (uint64, error) {
		locks[server][user].Lock()
		defer locks[server][user].Unlock()
		return buy(ctx, server, user)
	}
}

// redisLock is one lock per user, which all servers share (分布式锁).
func (s *sale) redisLock() purchase {
	locks, buy := redsync.New(goredis.NewPool(s.redis)), s.optimisticLock()
	return func(ctx context.Context, server int, user uint64) (uint64, error) {
		lock := locks.NewMutex(fmt.Sprintf("%slock:%d", s.keyPrefix, user), redsync.WithExpiry(10*time.Second), redsync.WithTimeoutFactor(1))
		err := lock.TryLockContext(ctx)
		if _, taken := errors.AsType[*redsync.ErrTaken](err); taken {
			return 0, model.ErrAlreadyBought
		} else if err != nil {
			return 0, err
		}
		defer func() { _, _ = lock.UnlockContext(ctx) }() // If this fails, the lock expires.
		return buy(ctx, server, user)
	}
}

// order checks the stock and the user's orders, and then stores one order in one transaction.
func (s *sale) order(ctx context.Context, id, user uint64, condition string) error {
	var seen struct{ Stock, Orders int }
	err := s.db.ORM(ctx).Raw("SELECT stock, (SELECT COUNT(*) FROM "+s.tables.Orders+" WHERE user_id = ?) AS orders FROM "+s.tables.Sales, user).Scan(&seen).Error
	switch {
	case err != nil:
		return err
	case seen.Stock <= 0:
		return model.ErrSoldOut
	case seen.Orders > 0:
		return model.ErrAlreadyBought
	}
	err = s.db.Writer(s.tables.Sales, saleVoucher).Transaction(ctx, func(tx *repo.Tx) error {
		taken := tx.ORM().Exec("UPDATE "+s.tables.Sales+" SET stock = stock - 1 WHERE voucher_id = ?"+condition, saleVoucher)
		if taken.Error != nil {
			return taken.Error
		} else if taken.RowsAffected == 0 {
			return model.ErrSoldOut
		}
		return tx.ORM().Exec("INSERT INTO "+s.tables.Orders+" VALUES (?, ?, ?)", id, user, saleVoucher).Error
	})
	if err == nil {
		s.noteStored()
	}
	return err
}

var admitOnly = redis.NewScript(`
if (tonumber(redis.call("GET", KEYS[1]) or "") or 0) <= 0 then return 1 end
if redis.call("SADD", KEYS[2], ARGV[2]) == 0 then return 2 end
redis.call("DECR", KEYS[1])
redis.call("XADD", KEYS[3], "*", "id", ARGV[1], "user", ARGV[2])
return 0`)

// scriptAndStream replies as soon as Redis has admitted the buyer. A consumer stores the order later.
func (s *sale) scriptAndStream() purchase {
	keys := s.keys()
	s.must(s.redis.Set(s.ctx, keys[0], saleStock, time.Hour).Err())
	if err := s.redis.XGroupCreateMkStream(s.ctx, keys[2], "orders", "0").Err(); redis.HasErrorPrefix(err, "unknown command") {
		s.skipped = text{en: "This experiment needs Redis 5.0 or later, which has Streams.", zh: "这个实验用到了 Stream，需要 Redis 5.0 或更高版本。"}
		return func(context.Context, int, uint64) (uint64, error) { return 0, model.ErrRedisTooOld }
	} else if s.must(err) {
		s.others.Go(func() { s.consumeOneByOne(keys[2]) })
	}
	return func(ctx context.Context, _ int, user uint64) (uint64, error) {
		id := s.lastID.Add(1)
		verdict, err := admitOnly.Run(ctx, s.redis, keys, id, user).Int()
		if err != nil {
			return 0, err
		}
		return id, []error{nil, model.ErrSoldOut, model.ErrAlreadyBought}[verdict]
	}
}

// consumeOneByOne goes on until the Stream is gone, or until it is empty and no more buyers will come.
func (s *sale) consumeOneByOne(stream string) {
	for {
		over := s.open.Err() != nil
		read, err := s.redis.XReadGroup(s.ctx, &redis.XReadGroupArgs{Group: "orders", Consumer: "c", Streams: []string{stream, ">"}, Count: 1, Block: -1}).Result()
		if empty := errors.Is(err, redis.Nil); empty && over || redis.HasErrorPrefix(err, "NOGROUP") {
			return
		} else if empty {
			s.sleep(time.Millisecond)
			continue
		} else if !s.must(err) {
			return
		}
		message := read[0].Messages[0]
		id, _ := strconv.ParseUint(fmt.Sprint(message.Values["id"]), 10, 64) // The script above wrote both numbers.
		user, _ := strconv.ParseUint(fmt.Sprint(message.Values["user"]), 10, 64)
		s.check(s.order(s.ctx, id, user, inStock))
		s.check(s.redis.XAck(s.ctx, stream, "orders", message.ID).Err())
	}
}
