package seckill

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// The stock and the buyers in Redis are only a copy of the database.
//
// A copy that admits too many does no harm, because store.go refuses them. A copy that refuses too many would
// leave stock unsold (少卖). So while it is refusing buyers, we compare it with the database once a second.
// That one rule covers a new sale, a flush, a restart from a snapshot, and a stock that was reset in SQL.

const buyersPerLoad = 2000

// checkRefusal returns nil if the keys may have been reloaded since Redis was asked, and so the buyer should ask again.
func (s *sale) checkRefusal(ctx context.Context, refusal error, userID uint64, asked time.Time) error {
	compare := func(ctx context.Context) (finished time.Time, err error) {
		err = s.reloadIfWrong(ctx, refusal, userID)
		return time.Now(), err
	}
	switch {
	case errors.Is(refusal, errNotLoaded):
		_, err := s.comparison.since(ctx, asked, compare)
		return err
	case errors.Is(refusal, model.ErrSoldOut) || errors.Is(refusal, model.ErrAlreadyBought):
		if finished, err := s.comparison.since(ctx, asked.Add(-recheckAfter), compare); err != nil || !finished.Before(asked) {
			return err
		}
	}
	return refusal
}

var inspectScript = redis.NewScript(`
local stock = tonumber(redis.call("GET", KEYS[1]) or "")
return {stock and 1 or 0, stock or 0, redis.call("SCARD", KEYS[2]), redis.call("XLEN", KEYS[3])}`)

// reloadIfWrong reads Redis before the database, and allows for the orders that are waiting in the Stream.
// A sale that is merely busy then never looks wrong.
func (s *sale) reloadIfWrong(ctx context.Context, refusal error, refusedUser uint64) error {
	seen, err := inspectScript.Run(ctx, s.Redis, s.keys.all()).Int64Slice()
	if err != nil {
		return model.ErrCacheDown.Because(err)
	}
	loaded, stock, buyers, waiting := seen[0] == 1, seen[1], seen[2], seen[3]

	row, err := s.DB.Sale(ctx, s.id)
	if err != nil {
		return err
	}
	wrong := !loaded || row.Stock > stock+waiting
	if !wrong && errors.Is(refusal, model.ErrAlreadyBought) {
		stored, userHasOrder, err := s.DB.CountBuyers(ctx, s.id, refusedUser)
		if err != nil {
			return err
		}
		wrong = buyers > stored+waiting || !userHasOrder && waiting == 0
	}
	if !wrong {
		return nil
	}
	return s.reload(ctx, row.Stock, loaded)
}

// loadScript sets the stock together with the first buyers. Further calls add the buyers of a large sale.
// When two servers both find the keys missing, the second one leaves them alone.
var loadScript = redis.NewScript(`
local step, stock, ttl = ARGV[1], ARGV[2], ARGV[3]
if step == "create" and tonumber(redis.call("GET", KEYS[1]) or "") then return 0 end
if step ~= "add" then
	redis.call("SET", KEYS[1], stock, "EX", ttl)
	redis.call("UNLINK", KEYS[2])
end
if #ARGV > 3 then
	redis.call("SADD", KEYS[2], unpack(ARGV, 4))
	redis.call("EXPIRE", KEYS[2], ttl)
end
return 1`)

func (s *sale) reload(ctx context.Context, stock int64, replace bool) error {
	step := "create"
	if replace {
		step = "replace"
	}
	for from := uint64(0); ; step = "add" {
		buyers, err := s.DB.Buyers(ctx, s.id, from, buyersPerLoad)
		if err != nil {
			return err
		}
		args := []string{step, strconv.FormatInt(stock, 10), strconv.Itoa(keyTTLSeconds)}
		for _, userID := range buyers {
			args, from = append(args, strconv.FormatUint(userID, 10)), userID+1
		}
		written, err := loadScript.Run(ctx, s.Redis, s.keys.all(), args).Bool()
		if err != nil {
			return model.ErrCacheDown.Because(err)
		}
		if written && step != "add" {
			s.Log.Cache.Printf("SET %s %d, and load %s from the database", s.keys.stock, stock, s.keys.buyers)
		}
		if !written || len(buyers) < buyersPerLoad {
			return nil
		}
	}
}
