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
	Sales    []SampleSale
	Users    []model.Account
	Profiles []model.Profile
	Follows  []SampleFollow
	Reviews  []model.Review
}

// SampleSale is a row of tb_seckill_voucher. It begins when it is inserted, which is the column's default.
type SampleSale struct {
	VoucherID uint64
	Stock     int
	EndTime   string
}

// SampleFollow is a row of tb_follow.
type SampleFollow struct{ UserID, FollowUserID uint64 }

// Insert adds rows in one transaction, without logging them.
func (db *DB) Insert(ctx context.Context, rows Rows) error {
	return db.transaction(Quiet(ctx), func(tx *Tx) error { return tx.insert(rows) })
}

func (tx *Tx) insert(rows Rows) error {
	if err := tx.lockInserts(); err != nil {
		return err
	}
	return failure(errors.Join(
		insertAll(tx.orm, "tb_shop_type", rows.Types),
		insertAll(tx.orm, "tb_shop", rows.Shops),
		insertAll(tx.orm, "tb_voucher", rows.Vouchers),
		insertAll(tx.orm, "tb_seckill_voucher", rows.Sales),
		insertAll(tx.orm, "tb_user", rows.Users),
		insertAll(tx.orm, "tb_user_info", rows.Profiles),
		insertAll(tx.orm, "tb_follow", rows.Follows),
		insertAll(tx.orm, "tb_blog", rows.Reviews),
	))
}

func insertAll[T any](orm *gorm.DB, table string, rows []T) error {
	return orm.Table(table).CreateInBatches(rows, 100).Error
}

// LastIDs are the highest ids in use.
type LastIDs struct{ Shop, User, Review uint64 }

// LastIDs counts an id as in use if any row refers to it. It returns 0 for an empty table.
func (db *DB) LastIDs(ctx context.Context) (last LastIDs, err error) {
	for table, id := range map[string]*uint64{"tb_shop": &last.Shop, "tb_user": &last.User, "tb_blog": &last.Review} {
		highest, referenced, err := highestIDs(db.reader.WithContext(ctx), table)
		if err != nil {
			return last, err
		}
		*id = max(highest, referenced)
	}
	return last, nil
}
