package repo

import (
	"context"

	"shopreview/model"
)

// Profile returns a user's row of tb_user_info.
func (db *DB) Profile(ctx context.Context, userID uint64) (model.Profile, error) {
	return one[model.Profile](db.lists(ctx).Table("tb_user_info").Where("user_id = ?", userID), model.ErrNoProfile)
}
