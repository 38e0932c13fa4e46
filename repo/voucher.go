package repo

import (
	"context"

	"shopreview/model"
)

// Vouchers returns the vouchers that a shop has on offer.
func (db *DB) Vouchers(ctx context.Context, shopID uint64) ([]model.Voucher, error) {
	return list[model.Voucher](db.lists(ctx).Table("tb_voucher").Where("shop_id = ? AND status = 1", shopID).Order("id"))
}
