package repo

import (
	"context"

	"shopreview/model"
)

// Profile returns a user's row of tb_user_info.
func (db *DB) Profile(ctx context.Context, userID uint64) (model.Profile, error) {
	return one[model.Profile](db.lists(ctx).Table("tb_user_info").Where("user_id = ?", userID), model.ErrNoProfile)
}

// FollowCounts returns how many users follow a user, and how many that user follows.
func (db *DB) FollowCounts(ctx context.Context, userID uint64) (fans, followees uint32, err error) {
	counts, err := one[struct{ Fans, Followees uint32 }](db.lists(ctx).Raw(`SELECT `+
		`(SELECT COUNT(DISTINCT user_id) FROM tb_follow WHERE follow_user_id = ?) AS fans, `+
		`(SELECT COUNT(DISTINCT follow_user_id) FROM tb_follow WHERE user_id = ?) AS followees`, userID, userID), nil)
	return counts.Fans, counts.Followees, err
}
