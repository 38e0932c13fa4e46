package repo

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// hotShop is a row of shopreview_hot. Being in the database, it outlives a write and a flush.
type hotShop struct {
	ShopID      uint64 `gorm:"primaryKey;autoIncrement:false"`
	Seconds     int64
	FromSetting bool
}

func (hotShop) TableName() string { return "shopreview_hot" }

func markHot(orm *gorm.DB, id uint64, ttl time.Duration, fromSetting bool) error {
	row := hotShop{ShopID: id, Seconds: int64(ttl.Seconds()), FromSetting: fromSetting}
	return failure(orm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error)
}

// SetHot gives a shop a logical TTL. With 0, the shop is no longer hot.
func (tx *Tx) SetHot(id uint64, ttl time.Duration) error {
	if err := tx.LockShop(id); err != nil {
		return err
	}
	if ttl == 0 {
		return failure(tx.orm.Where("shop_id = ?", id).Delete(&hotShop{}).Error)
	}
	return markHot(tx.orm, id, ttl, false)
}

// HotShopIDs returns the hot shops that exist.
func (db *DB) HotShopIDs(ctx context.Context) ([]uint64, error) {
	return list[uint64](db.lists(Quiet(ctx)).Model(&hotShop{}).Select("shop_id").Joins("JOIN tb_shop ON id = shop_id"))
}

// SetHotFromSetting records the shops that HOT_SHOPS names. With replace, those it named
// before are no longer hot. It returns the shops for which that is a change.
func (db *DB) SetHotFromSetting(ctx context.Context, ids []uint64, ttl time.Duration, replace bool) (changed []uint64, err error) {
	orm := db.writer.WithContext(Quiet(ctx))
	before, err := list[hotShop](orm.Where("from_setting"))
	if err != nil {
		return nil, err
	}
	for _, row := range before {
		if replace && !slices.Contains(ids, row.ShopID) {
			if err := orm.Where("shop_id = ?", row.ShopID).Delete(&hotShop{}).Error; err != nil {
				return nil, failure(err)
			}
			changed = append(changed, row.ShopID)
		}
	}
	for _, id := range ids {
		if !slices.Contains(before, hotShop{ShopID: id, Seconds: int64(ttl.Seconds()), FromSetting: true}) {
			if err := markHot(orm, id, ttl, true); err != nil {
				return nil, err
			}
			changed = append(changed, id)
		}
	}
	return changed, nil
}
