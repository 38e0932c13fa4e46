package service

import (
	"context"
	"fmt"
	"time"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
	"shopreview/service/seckill"
)

// Vouchers are what the shops sell. The flash sale itself is in service/seckill.
type Vouchers struct {
	db     *repo.DB
	ofShop *cache.Lists[uint64, model.Voucher]
	seller *seckill.Seller
}

func newVouchers(db *repo.DB, rdb *redisconn.Redis, caches *cache.Group, log *logging.Log) *Vouchers {
	return &Vouchers{
		db: db, ofShop: cache.NewLists[uint64, model.Voucher](caches),
		seller: seckill.New(seckill.Config{DB: db.Sales(repo.CourseTables), NextSegment: db.NextIDSegment, Redis: rdb.Client, KeyPrefix: "seckill:", Log: log}),
	}
}

func (v *Vouchers) run(ctx context.Context) { v.seller.Run(ctx) }

// OfShop returns the vouchers that a shop has on offer. A purchase does not wait for this list, so a stock may be one window old.
func (v *Vouchers) OfShop(ctx context.Context, shopID uint64) (cache.List[model.Voucher], error) {
	return v.ofShop.Get(shopID, func() ([]model.Voucher, error) { return v.db.Vouchers(ctx, shopID) })
}

// Buy returns the id of the user's order for a flash-sale voucher.
func (v *Vouchers) Buy(ctx context.Context, voucherID, userID uint64) (uint64, error) {
	return v.seller.Buy(ctx, voucherID, userID)
}

// OrdersOf returns a page of a user's orders, newest first.
func (v *Vouchers) OrdersOf(ctx context.Context, userID uint64, number int) ([]model.Order, error) {
	return v.db.OrdersOfUser(ctx, userID, model.Page{Number: number, Size: pageSize})
}

// Create adds a voucher of the given type. It writes nothing to Redis, because a sale's first buyer loads its keys.
func (v *Vouchers) Create(ctx context.Context, voucherType uint8, in model.VoucherInput) (id uint64, err error) {
	voucher, err := in.Voucher(voucherType)
	var sale model.Sale
	if err == nil && voucherType == model.FlashSale {
		sale, err = v.saleOf(ctx, in)
	}
	if err != nil {
		return 0, err
	}
	err = v.db.VoucherWriter(repo.NewRow).Transaction(ctx, func(tx *repo.Tx) error {
		if id, err = tx.InsertVoucher(voucher); err != nil || voucherType != model.FlashSale {
			return err
		}
		return tx.InsertSale(id, sale)
	})
	cache.WaitForCopies(time.Now())
	return id, err
}

func (v *Vouchers) saleOf(ctx context.Context, in model.VoucherInput) (sale model.Sale, err error) {
	sale.Stock = int64(*in.Stock)
	if sale.Begin, err = v.onDatabaseClock(ctx, "beginTime", *in.BeginTime); err != nil {
		return sale, err
	}
	if sale.End, err = v.onDatabaseClock(ctx, "endTime", *in.EndTime); err != nil {
		return sale, err
	}
	if !sale.End.After(sale.Begin) {
		return sale, model.InvalidField("endTime", fmt.Sprintf("must be after beginTime, but on the database's clock they are %s and %s",
			model.TimeOf(sale.End), model.TimeOf(sale.Begin)))
	}
	return sale, nil
}

// onDatabaseClock converts a time that has a zone. A time that has none is already on that clock.
func (v *Vouchers) onDatabaseClock(ctx context.Context, field string, typed model.Line) (time.Time, error) {
	t, zoned, ok := model.ParseTime(string(typed))
	switch {
	case !ok:
		return t, model.InvalidField(field, "must be a time such as 2027-01-02T18:00:00, or 2027-01-02T18:00:00+08:00")
	case t.Before(model.EarliestTime) || t.After(model.LatestTime):
		return t, model.InvalidField(field, "must be from 1970-01-02 to 2038-01-18, which is all that a timestamp column can hold")
	case zoned:
		return v.db.ClockAt(ctx, t)
	}
	return t.Truncate(time.Second), nil
}
