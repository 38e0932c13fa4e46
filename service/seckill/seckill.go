// Package seckill is the course's flash-sale chapter (秒杀). Redis admits a buyer, and the database decides.
//
//	admit    one Lua script turns away most buyers, and puts the rest in a Stream    admit.lua
//	store    one transaction stores the orders of all the buyers who are waiting     store.go, batch.go
//	reply    only after the COMMIT, so a buyer's order id is always in the database
//
// Start at Buy in this file.
package seckill

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/model"
	"shopreview/repo"
)

// Config says where the sales are kept.
type Config struct {
	DB          repo.Sales
	NextSegment func(context.Context) (uint64, error) // see order_id.go
	Redis       redis.UniversalClient
	KeyPrefix   string // such as "seckill:"
	Log         *logging.Log
}

// Seller sells the vouchers of every flash sale, in one process.
type Seller struct {
	Config
	ids     orderIDs
	sales   sales
	watched watched
}

// New returns a Seller. Call Run too, for its background work.
func New(config Config) *Seller {
	return &Seller{
		Config:  config,
		ids:     orderIDs{nextSegment: config.NextSegment},
		sales:   sales{byID: map[uint64]*sale{}},
		watched: watched{until: map[uint64]time.Time{}},
	}
}

// Buy returns the id of the user's new order. If the error is nil, that order is in the database.
func (s *Seller) Buy(ctx context.Context, voucherID, userID uint64) (orderID uint64, err error) {
	sale := s.sale(voucherID)
	identity, err := sale.checkOpen(ctx) // sale.go
	if err != nil {
		return 0, err
	}
	order := model.Order{UserID: userID, VoucherID: voucherID}
	if order.ID, err = s.ids.next(ctx); err != nil { // order_id.go
		return 0, err
	}

	for {
		asked := time.Now()
		admitted, err := sale.admit(ctx, order, identity) // admit.lua
		if err == nil {
			return order.ID, sale.storeInNextBatch(ctx, admitted) // batch.go
		}
		// Redis may have refused because its copy was missing or wrong. If so, we load it and ask again.
		if err := sale.checkRefusal(ctx, err, userID, asked); err != nil { // reload.go
			return 0, err
		}
	}
}
