package repo

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"shopreview/model"
)

// Users looks users up by id. It selects only their public columns.
func (db *DB) Users(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]model.User, error) {
	return db.ByID(ctx, "tb_user", "id, nick_name, icon", ids, mode, func(u model.User) uint64 { return u.ID })
}

// UserIDByPhone fails with model.ErrUserNotFound if the phone has never logged in.
func (db *DB) UserIDByPhone(ctx context.Context, phone string) (uint64, error) {
	return userIDByPhone(db.lookups(ctx), phone)
}

func userIDByPhone(orm *gorm.DB, phone string) (uint64, error) {
	return one[uint64](orm.Table("tb_user").Select("id").Where("phone = ?", phone), model.ErrUserNotFound)
}

// HasAccount reports whether the account's id still belongs to its phone. It is housekeeping, so it is not logged.
func (db *DB) HasAccount(ctx context.Context, account model.Account) (bool, error) {
	ids, err := list[uint64](db.lookups(Quiet(ctx)).Table("tb_user").Select("id").Where("id = ? AND phone = ?", account.ID, account.Phone))
	return len(ids) > 0, err
}

// UserWriter runs transactions on one user.
func (db *DB) UserWriter(id uint64) Writer { return db.Writer("tb_user", id) }

// InsertUser returns the id of the phone's user: the new one, or the one that a simultaneous login has created.
func (tx *Tx) InsertUser(account model.Account) (id uint64, err error) {
	if account.ID, err = tx.newID("tb_user"); err != nil {
		return 0, err
	}
	if err := tx.orm.Table("tb_user").Clauses(clause.OnConflict{DoNothing: true}).Create(&account).Error; err != nil {
		return 0, failure(err)
	}
	return userIDByPhone(tx.orm, account.Phone)
}

// UpdateUser writes the fields of in that are not nil.
func (tx *Tx) UpdateUser(id uint64, in model.UserInput) error {
	result := tx.orm.Table("tb_user").Where("id = ?", id).Updates(in)
	if result.Error == nil && result.RowsAffected == 0 && in != (model.UserInput{}) {
		return model.ErrUserNotFound
	}
	return failure(result.Error)
}
