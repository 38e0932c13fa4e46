package repo

import (
	"context"
	"time"

	"shopreview/model"
)

// Vouchers returns the vouchers that a shop has on offer. A voucher is a flash sale if it has a row in tb_seckill_voucher.
func (db *DB) Vouchers(ctx context.Context, shopID uint64) ([]model.Voucher, error) {
	type joined struct {
		model.Voucher
		Period period `gorm:"embedded"`
	}
	rows, err := list[joined](db.lists(ctx).Raw(
		"SELECT v.id, v.shop_id, v.title, v.sub_title, v.rules, v.pay_value, v.actual_value, s.stock, "+periodColumns+
			" FROM tb_voucher v LEFT JOIN tb_seckill_voucher s ON s.voucher_id = v.id WHERE v.shop_id = ? AND v.status = 1 ORDER BY v.id", shopID))
	vouchers := make([]model.Voucher, len(rows))
	for i, row := range rows {
		if row.Stock != nil {
			begin, end := row.Period.times()
			row.Type, row.BeginTime, row.EndTime = model.FlashSale, model.TimeOf(begin), model.TimeOf(end)
		}
		vouchers[i] = row.Voucher
	}
	return vouchers, err
}

// VoucherWriter runs transactions on one voucher.
func (db *DB) VoucherWriter(id uint64) Writer { return db.Writer("tb_voucher", id) }

// InsertVoucher returns the new voucher's id.
func (tx *Tx) InsertVoucher(voucher model.Voucher) (id uint64, err error) {
	shop := tx.orm.Table("tb_shop").Select("id").Where("id = ?", voucher.ShopID)
	if _, err := one[uint64](shop, model.UnknownShop("shopId", voucher.ShopID)); err != nil {
		return 0, err
	}
	if voucher.ID, err = tx.newID("tb_voucher"); err != nil {
		return 0, err
	}
	err = tx.orm.Table("tb_voucher").Create(&voucher).Error
	return voucher.ID, failure(err)
}

// InsertSale makes a voucher a flash sale.
func (tx *Tx) InsertSale(voucherID uint64, sale model.Sale) error {
	return failure(tx.orm.Exec("INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time) VALUES (?, ?, ?, ?)",
		voucherID, sale.Stock, sale.Begin.Format(time.DateTime), sale.End.Format(time.DateTime)).Error)
}
