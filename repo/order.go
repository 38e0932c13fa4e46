package repo

import (
	"context"
	"errors"

	"shopreview/model"
)

// OrdersOfUser returns a page of one user's orders, newest first.
func (db *DB) OrdersOfUser(ctx context.Context, userID uint64, page model.Page) ([]model.Order, error) {
	ids := db.reader.Select(useIndex("tb_voucher_order", "shopreview_orders_of_user")+"id").Where("user_id = ?", userID)
	return list[model.Order](pageOf(db.lists(ctx), "tb_voucher_order", ids, "id DESC", page))
}

var errNoSegmentRow = errors.New("shopreview_setting has no row order_id_segment; a restart puts it back on MySQL")

// NextIDSegment returns a number that it has not returned before, to any process. It is housekeeping, so it is not logged.
func (db *DB) NextIDSegment(ctx context.Context) (segment uint64, err error) {
	err = db.Writer("shopreview_setting", NewRow).Transaction(Quiet(ctx), func(tx *Tx) error {
		if err := tx.orm.Exec("UPDATE shopreview_setting SET value = value + 1 WHERE name = 'order_id_segment'").Error; err != nil {
			return failure(err)
		}
		segment, err = one[uint64](tx.orm.Raw("SELECT value FROM shopreview_setting WHERE name = 'order_id_segment'"), errNoSegmentRow)
		return err
	})
	return segment, err
}
