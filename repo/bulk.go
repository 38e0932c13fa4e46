package repo

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"shopreview/model"
)

// Rows are made-up rows to insert together.
type Rows struct {
	Types    []model.ShopType
	Shops    []model.Shop
	Vouchers []model.Voucher
	Users    []model.Account
	Profiles []model.Profile
	Reviews  []model.Review
}

// Insert adds rows in one transaction, without logging them.
func (db *DB) Insert(ctx context.Context, rows Rows) error {
	return db.Transaction(quiet(ctx), func(tx *Tx) error { return tx.insert(rows) })
}

func (tx *Tx) insert(rows Rows) error {
	if err := tx.lockShopInserts(); err != nil {
		return err
	}
	return failure(errors.Join(
		insertAll(tx.orm, "tb_shop_type", rows.Types),
		insertAll(tx.orm, "tb_shop", rows.Shops),
		insertAll(tx.orm, "tb_voucher", rows.Vouchers),
		insertAll(tx.orm, "tb_user", rows.Users),
		insertAll(tx.orm, "tb_user_info", rows.Profiles),
		insertAll(tx.orm, "tb_blog", rows.Reviews),
	))
}

func insertAll[T any](orm *gorm.DB, table string, rows []T) error {
	return orm.Table(table).CreateInBatches(rows, 100).Error
}

// LastIDs are the highest ids in use.
type LastIDs struct{ Shop, User, Review uint64 }

// LastIDs returns 0 for an empty table.
func (db *DB) LastIDs(ctx context.Context) (last LastIDs, err error) {
	err = db.read(quiet(ctx)).Raw(`SELECT
		(SELECT COALESCE(MAX(id), 0) FROM tb_shop) AS shop,
		(SELECT COALESCE(MAX(id), 0) FROM tb_user) AS user,
		(SELECT COALESCE(MAX(id), 0) FROM tb_blog) AS review`).Scan(&last).Error
	return last, failure(err)
}
