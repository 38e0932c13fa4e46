package service

import (
	"context"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Vouchers are what the shops sell.
type Vouchers struct {
	db     *repo.DB
	ofShop *cache.Lists[uint64, model.Voucher]
}

func newVouchers(db *repo.DB, _ *redisconn.Redis, caches *cache.Group, _ *logging.Log) *Vouchers {
	return &Vouchers{db: db, ofShop: cache.NewLists[uint64, model.Voucher](caches)}
}

func (v *Vouchers) run(context.Context) {}

// OfShop returns the vouchers that a shop has on offer.
func (v *Vouchers) OfShop(ctx context.Context, shopID uint64) (cache.List[model.Voucher], error) {
	return v.ofShop.Get(shopID, func() ([]model.Voucher, error) { return v.db.Vouchers(ctx, shopID) })
}
