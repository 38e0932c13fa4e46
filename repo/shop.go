package repo

import (
	"context"

	"gorm.io/gorm"

	"shopreview/model"
)

// Shops looks shops up by id. The same statement finds out whether each is hot,
// so every replica agrees on that at once, and a rebuild stays one SELECT.
func (db *DB) Shops(ctx context.Context, ids []uint64, mode ReadMode) (map[uint64]model.Shop, error) {
	query := db.lookup(ctx, mode).Table("tb_shop").
		Select("*, (SELECT seconds FROM shopreview_hot WHERE shop_id = id) AS hot_seconds")
	return byID(query, ids, func(s model.Shop) uint64 { return s.ID })
}

// ShopIDsAfter returns up to limit ids above after, in order.
func (db *DB) ShopIDsAfter(ctx context.Context, after uint64, limit int) ([]uint64, error) {
	return idsAfter(db.read(ctx).Table(db.using("tb_shop", "PRIMARY")), after, limit)
}

func idsAfter(table *gorm.DB, after uint64, limit int) ([]uint64, error) {
	return list[uint64](table.Select("id").Where("id > ?", after).Order("id").Limit(limit))
}

// UpdateShop writes the fields of in that are not nil.
func (tx *Tx) UpdateShop(in model.ShopInput) error {
	id := *in.ID
	if in.ID = nil; in == (model.ShopInput{}) {
		return tx.LockShop(id)
	}
	if err := tx.checkType(in.TypeID); err != nil {
		return err
	}
	result := tx.orm.Table("tb_shop").Where("id = ?", id).Updates(in)
	if result.Error == nil && result.RowsAffected == 0 {
		return model.ErrShopNotFound
	}
	return failure(result.Error)
}

// InsertShop returns the id that the database picked.
func (tx *Tx) InsertShop(shop model.Shop) (uint64, error) {
	if err := tx.checkType(&shop.TypeID); err != nil {
		return 0, err
	}
	if err := tx.lockShopInserts(); err != nil {
		return 0, err
	}
	err := tx.orm.Table("tb_shop").Create(&shop).Error
	return shop.ID, failure(err)
}

// lockShopInserts makes new ids commit in order, which the Bloom filter relies on. Otherwise:
//
//  1. A inserts id 7. B inserts id 8, and commits.
//  2. The filter catches up, sees 8, and from now on asks only for ids above 8.
//  3. A commits. Shop 7 exists, and the filter says that it does not.
func (tx *Tx) lockShopInserts() error {
	_, err := list[setting](tx.orm.Clauses(forUpdate).Where("name = 'shop_insert_lock'"))
	return err
}

// LockShop holds a shop's row until the transaction ends.
func (tx *Tx) LockShop(id uint64) error {
	_, err := one[uint64](tx.orm.Table("tb_shop").Select("id").Where("id = ?", id).Clauses(forUpdate), model.ErrShopNotFound)
	return err
}

func (tx *Tx) checkType(id *uint64) error {
	if id == nil {
		return nil
	}
	_, err := one[uint64](tx.orm.Table("tb_shop_type").Select("id").Where("id = ?", *id),
		model.InvalidField("typeId", "is not one of the types in /shop-type/list"))
	return err
}
