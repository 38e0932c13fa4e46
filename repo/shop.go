package repo

import (
	"context"

	"shopreview/model"
)

// Shops looks shops up by id. The same statement finds out whether each is hot,
// so every server agrees on that at once, and a rebuild stays one SELECT.
func (db *DB) Shops(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]model.Shop, error) {
	const columns = "*, (SELECT seconds FROM shopreview_hot WHERE shop_id = id) AS hot_seconds"
	return db.ByID(ctx, "tb_shop", columns, ids, mode, func(s model.Shop) uint64 { return s.ID })
}

// ShopsFrom identifies up to limit shops whose id is at least from, in order.
func (db *DB) ShopsFrom(ctx context.Context, from uint64, limit int) ([]model.RowID, error) {
	return list[model.RowID](db.lookups(ctx).Table("tb_shop").Select("id, create_time").Where("id >= ?", from).Order("id").Limit(limit))
}

// ShopWriter runs transactions on one shop.
func (db *DB) ShopWriter(id uint64) Writer { return db.Writer("tb_shop", id) }

// UpdateShop writes the fields of in that are not nil.
func (tx *Tx) UpdateShop(in model.ShopInput) error {
	id := uint64(*in.ID)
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
	if result.Error == nil && in.Name != nil {
		return tx.countRename(id) // for the search by name
	}
	return failure(result.Error)
}

// InsertShop returns the new shop's id.
func (tx *Tx) InsertShop(shop model.Shop) (id uint64, err error) {
	if err := tx.checkType(new(model.Whole(shop.TypeID))); err != nil {
		return 0, err
	}
	if err := tx.lockInserts(); err != nil {
		return 0, err
	}
	if shop.ID, err = tx.newID("tb_shop"); err != nil {
		return 0, err
	}
	err = tx.orm.Table("tb_shop").Create(&shop).Error
	return shop.ID, failure(err)
}

// LockShop holds a shop's row until the transaction ends.
func (tx *Tx) LockShop(id uint64) error {
	_, err := one[uint64](tx.orm.Table("tb_shop").Select("id").Where("id = ?", id).Clauses(forUpdate), model.ErrShopNotFound)
	return err
}

func (tx *Tx) checkType(id *model.Whole) error {
	if id == nil {
		return nil
	}
	_, err := one[uint64](tx.orm.Table("tb_shop_type").Select("id").Where("id = ?", *id),
		model.InvalidField("typeId", "is not one of the types in /shop-type/list"))
	return err
}
