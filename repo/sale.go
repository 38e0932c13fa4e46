package repo

import (
	"context"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"shopreview/model"
)

// SaleTables names the tables of a flash sale, so that the lab can run one on tables of its own.
type SaleTables struct{ Vouchers, Sales, Orders string }

// CourseTables are the real ones.
var CourseTables = SaleTables{Vouchers: "tb_voucher", Sales: "tb_seckill_voucher", Orders: "tb_voucher_order"}

// Sales has the queries of the flash sale.
type Sales struct {
	db     *DB
	tables SaleTables
}

// Sales returns the queries on the given tables.
func (db *DB) Sales(tables SaleTables) Sales { return Sales{db: db, tables: tables} }

// Sale returns a sale, and the database's clock. If the voucher cannot be bought at any time, the error says why.
func (s Sales) Sale(ctx context.Context, voucherID uint64) (model.Sale, error) {
	type joined struct {
		Status, Stock *int64
		Period        period `gorm:"embedded"`
		Created, Now  string
	}
	row, err := one[joined](s.db.lookups(ctx).Raw(fmt.Sprintf(
		"SELECT v.status, s.stock, %s, CAST(s.create_time AS CHAR) AS created, %s AS now FROM (SELECT ? AS id) wanted"+
			" LEFT JOIN %s v ON v.id = wanted.id LEFT JOIN %s s ON s.voucher_id = wanted.id",
		periodColumns, s.db.now(), s.tables.Vouchers, s.tables.Sales), voucherID), nil)
	switch {
	case err != nil:
		return model.Sale{}, err
	case row.Status == nil && row.Stock == nil:
		return model.Sale{}, model.ErrVoucherNotFound
	case row.Stock == nil:
		return model.Sale{}, model.ErrNotAFlashSale
	case row.Status != nil && *row.Status != 1:
		return model.Sale{}, model.ErrVoucherWithdrawn
	}
	sale := model.Sale{Stock: *row.Stock, Now: timeOr(row.Now, model.EarliestTime)}
	sale.Begin, sale.End = row.Period.times()
	sale.Identity = fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s.db.Identity+row.Created)))
	return sale, nil
}

// CountBuyers returns how many users have an order for a voucher, and whether the given user is one of them.
func (s Sales) CountBuyers(ctx context.Context, voucherID, userID uint64) (count int64, includesUser bool, err error) {
	query := s.db.lists(ctx).Table(s.tables.Orders).Where("voucher_id = ?", voucherID).
		Select("COUNT(DISTINCT user_id) AS buyers, COUNT(CASE WHEN user_id = ? THEN 1 END) AS of_user", userID)
	row, err := one[struct{ Buyers, OfUser int64 }](query, nil)
	return row.Buyers, row.OfUser > 0, err
}

// Buyers returns the first n users who have an order for a voucher, in the order of their ids, starting at the id from.
func (s Sales) Buyers(ctx context.Context, voucherID, from uint64, n int) ([]uint64, error) {
	return list[uint64](s.db.lists(ctx).Table(s.tables.Orders).Distinct("user_id").
		Where("voucher_id = ? AND user_id >= ?", voucherID, from).Order("user_id").Limit(n))
}

// SaleTx is a transaction on one sale.
//
// Its statements hold nothing but integers, so we write them into the SQL. Binding each one would slow a large batch.
type SaleTx struct {
	tx        *Tx
	tables    SaleTables
	voucherID uint64
}

// Transaction commits what work did, or rolls it back if work returns an error.
func (s Sales) Transaction(ctx context.Context, voucherID uint64, work func(SaleTx) error) error {
	return s.db.Writer(s.tables.Sales, voucherID).Transaction(ctx, func(tx *Tx) error {
		return work(SaleTx{tx: tx, tables: s.tables, voucherID: voucherID})
	})
}

// LockStock returns the stock, and keeps the sale's row locked until the transaction ends.
func (t SaleTx) LockStock() (int64, error) {
	query := t.tx.orm.Table(t.tables.Sales).Select("stock").Where("voucher_id = ?", t.voucherID)
	return one[int64](query.Clauses(forUpdate), model.ErrVoucherNotFound)
}

// OrderIDs returns, by user, the id of an order that the user already has. It looks only at the users of the given orders.
func (t SaleTx) OrderIDs(orders []model.Order) (map[uint64]uint64, error) {
	users := make([]string, len(orders))
	for i, order := range orders {
		users[i] = strconv.FormatUint(order.UserID, 10)
	}
	// MySQL's statistics lag behind a sale, so it takes the table to be small. If the index had every selected column, it would scan it whole.
	rows, err := list[struct{ ID, UserID int64 }](t.tx.orm.Raw(fmt.Sprintf("SELECT %s* FROM %s WHERE voucher_id = %d AND user_id IN (%s)",
		useIndex(t.tables.Orders, "shopreview_orders_of_voucher"), t.tables.Orders, t.voucherID, strings.Join(users, ","))))
	ids := make(map[uint64]uint64, len(orders))
	for _, row := range rows {
		ids[uint64(row.UserID)] = uint64(row.ID)
	}
	return ids, err
}

// Sell inserts the orders with one statement, and subtracts them from the stock with another.
func (t SaleTx) Sell(orders []model.Order) error {
	if len(orders) == 0 {
		return nil
	}
	rows := make([]string, len(orders))
	for i, order := range orders {
		rows[i] = fmt.Sprintf("(%d,%d,%d)", order.ID, order.UserID, t.voucherID)
	}
	if err := t.tx.orm.Exec("INSERT INTO " + t.tables.Orders + " (id, user_id, voucher_id) VALUES " + strings.Join(rows, ",")).Error; err != nil {
		return failure(err)
	}
	return failure(t.tx.orm.Exec(fmt.Sprintf("UPDATE %s SET stock = stock - %d WHERE voucher_id = %d", t.tables.Sales, len(orders), t.voucherID)).Error)
}
