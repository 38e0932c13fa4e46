package repo

import (
	"context"

	"gorm.io/gorm"

	"shopreview/model"
)

// Review returns one review, without its author.
func (db *DB) Review(ctx context.Context, id uint64) (model.Review, error) {
	return one[model.Review](db.lists(ctx).Table("tb_blog").Where("id = ?", id), model.ErrReviewNotFound)
}

// HotReviews returns a page of all reviews, most liked first.
func (db *DB) HotReviews(ctx context.Context, page model.Page) ([]model.Review, error) {
	ids := db.reader.Select(useIndex("tb_blog", "shopreview_by_likes") + "id")
	return list[model.Review](db.pageOf(ctx, "tb_blog", ids, "liked DESC, id", page))
}

// ReviewsOfUser returns a page of one author's reviews, newest first.
func (db *DB) ReviewsOfUser(ctx context.Context, userID uint64, page model.Page) ([]model.Review, error) {
	ids := db.reader.Select(useIndex("tb_blog", "shopreview_by_user")+"id").Where("user_id = ?", userID)
	return list[model.Review](db.pageOf(ctx, "tb_blog", ids, "id DESC", page))
}

// ReviewsOfShop returns a page of one shop's reviews, newest first.
func (db *DB) ReviewsOfShop(ctx context.Context, shopID uint64, page model.Page) ([]model.Review, error) {
	ids := db.reader.Select(useIndex("tb_blog", "shopreview_by_shop")+"id").Where("shop_id = ?", shopID)
	return list[model.Review](db.pageOf(ctx, "tb_blog", ids, "id DESC", page))
}

// ReviewWriter runs transactions on one review.
func (db *DB) ReviewWriter(id uint64) Writer { return db.Writer("tb_blog", id) }

// AuthorWriter runs the transactions that add one user's reviews.
func (db *DB) AuthorWriter(userID uint64) Writer { return db.Writer("tb_blog", userID) }

// InsertReview returns the new review's id. If its author has only just saved the same review, it returns the id of that one.
func (tx *Tx) InsertReview(review model.Review) (id uint64, err error) {
	if err := tx.lockUser(review.UserID); err != nil {
		return 0, err
	}
	if id, err := tx.justSaved(review); id != 0 || err != nil {
		return id, err
	}
	shop := tx.orm.Table("tb_shop").Select("id").Where("id = ?", review.ShopID)
	if _, err := one[uint64](shop, model.UnknownShop("shopId", uint64(review.ShopID))); err != nil {
		return 0, err
	}
	if err := tx.usePictures(review.Pictures()); err != nil {
		return 0, err
	}
	if review.ID, err = tx.newID("tb_blog"); err != nil {
		return 0, err
	}
	err = tx.orm.Table("tb_blog").Create(&review).Error
	return review.ID, failure(err)
}

// justSaved returns the id of the author's last review, if that equals this one and is at most ten seconds old. Otherwise it returns 0.
func (tx *Tx) justSaved(review model.Review) (uint64, error) {
	recent := "create_time >= NOW() - INTERVAL 10 SECOND"
	if tx.orm.Name() == "sqlite" {
		recent = "create_time >= datetime('now', 'localtime', '-10 seconds')"
	}
	last, err := one[model.Review](tx.orm.Table("tb_blog").Where("id = (SELECT MAX(id) FROM tb_blog WHERE user_id = ?)", review.UserID).Where(recent), nil)
	// We compare here, because MySQL's collation ignores case and takes any two emoji for the same.
	if last.ShopID == review.ShopID && last.Title == review.Title && last.Images == review.Images && last.Content == review.Content {
		return last.ID, err
	}
	return 0, err
}

// like is a row of shopreview_like. Its id keeps the order of the clicks.
type like struct{ ID, BlogID, UserID uint64 }

func (like) TableName() string { return "shopreview_like" }

// ToggleLike adds a user's like or takes it back, and moves the review's count with it.
func (tx *Tx) ToggleLike(reviewID, userID uint64) error {
	review := tx.orm.Table("tb_blog").Where("id = ?", reviewID).Session(&gorm.Session{})
	// Clicks on one review take turns at its row.
	if _, err := one[uint64](review.Select("id").Clauses(forUpdate), model.ErrReviewNotFound); err != nil {
		return err
	}
	removed := tx.orm.Where("blog_id = ? AND user_id = ?", reviewID, userID).Delete(&like{})
	if removed.Error != nil {
		return failure(removed.Error)
	}
	count := "CASE WHEN liked > 0 THEN liked - 1 ELSE 0 END"
	if removed.RowsAffected == 0 {
		count = "COALESCE(liked, 0) + 1"
		if err := tx.orm.Create(&like{BlogID: reviewID, UserID: userID}).Error; err != nil {
			return failure(err)
		}
	}
	// A like is not an edit, so update_time stays.
	return failure(review.Updates(map[string]any{"liked": gorm.Expr(count), "update_time": gorm.Expr("update_time")}).Error)
}

// LikedBy returns those of the reviews that a user likes.
func (db *DB) LikedBy(ctx context.Context, userID uint64, reviewIDs []uint64) ([]uint64, error) {
	return list[uint64](db.lists(ctx).Model(&like{}).Select("blog_id").Where("user_id = ? AND blog_id IN ?", userID, reviewIDs))
}

// FirstLikers returns the first n users to like a review.
func (db *DB) FirstLikers(ctx context.Context, reviewID uint64, n int) ([]uint64, error) {
	if _, err := one[uint64](db.lists(ctx).Table("tb_blog").Select("id").Where("id = ?", reviewID), model.ErrReviewNotFound); err != nil {
		return nil, err
	}
	return list[uint64](db.lists(ctx).Model(&like{}).Select("user_id").Where("blog_id = ?", reviewID).Order("id").Limit(n))
}
