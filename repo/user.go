package repo

import (
	"context"

	"gorm.io/gorm/clause"

	"shopreview/model"
)

// Users looks users up by id. It selects only their public columns.
func (db *DB) Users(ctx context.Context, ids []uint64, mode ReadMode) (map[uint64]model.User, error) {
	query := db.lookup(ctx, mode).Table("tb_user").Select("id, nick_name, icon")
	return byID(query, ids, func(u model.User) uint64 { return u.ID })
}

// Profile returns a user's row of tb_user_info.
func (db *DB) Profile(ctx context.Context, userID uint64) (model.Profile, error) {
	return one[model.Profile](db.read(ctx).Table("tb_user_info").Where("user_id = ?", userID), model.ErrNoProfile)
}

// UserIDByPhone fails with model.ErrUserNotFound if the phone has never logged in.
func (db *DB) UserIDByPhone(ctx context.Context, phone string) (uint64, error) {
	return (&Tx{db.read(ctx)}).userIDByPhone(phone)
}

func (tx *Tx) userIDByPhone(phone string) (uint64, error) {
	return one[uint64](tx.orm.Table("tb_user").Select("id").Where("phone = ?", phone), model.ErrUserNotFound)
}

// InsertUser returns the id of the phone's user: the new one, or the one that a simultaneous login created.
func (tx *Tx) InsertUser(account model.Account) (uint64, error) {
	if err := tx.orm.Table("tb_user").Clauses(clause.OnConflict{DoNothing: true}).Create(&account).Error; err != nil {
		return 0, failure(err)
	}
	return tx.userIDByPhone(account.Phone)
}

// UpdateUser writes the fields of in that are not nil.
func (tx *Tx) UpdateUser(id uint64, in model.UserInput) error {
	result := tx.orm.Table("tb_user").Where("id = ?", id).Updates(in)
	if result.Error == nil && result.RowsAffected == 0 && in != (model.UserInput{}) {
		return model.ErrUserNotFound
	}
	return failure(result.Error)
}
