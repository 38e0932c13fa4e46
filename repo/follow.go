package repo

import (
	"context"

	"gorm.io/gorm"

	"shopreview/model"
)

// A learner's tb_follow may hold the same pair several times, so every query here counts a pair once.

func followsOf(orm *gorm.DB, userID uint64) *gorm.DB {
	return orm.Table("tb_follow").Select("follow_user_id").Where("user_id = ?", userID)
}

func isFollowing(orm *gorm.DB, userID, otherID uint64) (bool, error) {
	rows, err := list[uint64](followsOf(orm, userID).Where("follow_user_id = ?", otherID).Limit(1))
	return len(rows) > 0, err
}

// IsFollowing reports whether one user follows another.
func (db *DB) IsFollowing(ctx context.Context, userID, otherID uint64) (bool, error) {
	return isFollowing(db.lists(ctx), userID, otherID)
}

// CommonFollows returns the users whom both of two users follow.
func (db *DB) CommonFollows(ctx context.Context, userID, otherID uint64) ([]model.User, error) {
	return list[model.User](db.lists(ctx).Table("tb_user").Select("id, nick_name, icon").
		Where("id IN (?) AND id IN (?)", followsOf(db.reader, userID), followsOf(db.reader, otherID)).Order("id"))
}

// FollowWriter runs transactions on one user's follows.
func (db *DB) FollowWriter(userID uint64) Writer { return db.Writer("tb_follow", userID) }

// SetFollow makes one user follow another, or stop. It changes nothing if that is already so.
func (tx *Tx) SetFollow(userID, otherID uint64, wanted bool) error {
	if err := tx.lockUser(userID); err != nil {
		return err
	}
	following, err := isFollowing(tx.orm, userID, otherID)
	if err != nil {
		return err
	}
	if following && !wanted { // This works even if the other user has been deleted.
		return failure(tx.orm.Exec("DELETE FROM tb_follow WHERE user_id = ? AND follow_user_id = ?", userID, otherID).Error)
	}
	if _, err := one[uint64](tx.orm.Table("tb_user").Select("id").Where("id = ?", otherID), model.ErrUserNotFound); err != nil {
		return err
	}
	if following == wanted {
		return nil
	}
	return failure(tx.orm.Exec("INSERT INTO tb_follow (user_id, follow_user_id) VALUES (?, ?)", userID, otherID).Error)
}
