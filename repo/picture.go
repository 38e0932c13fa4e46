package repo

import (
	"gorm.io/gorm"

	"shopreview/model"
)

func (tx *Tx) pictures() *gorm.DB { return tx.orm.Table("shopreview_picture") }

// PictureWriter runs transactions on one user's pictures.
func (db *DB) PictureWriter(userID uint64) Writer { return db.Writer("shopreview_picture", userID) }

// InsertPicture records a picture, unless that would take its uploader over the quota.
func (tx *Tx) InsertPicture(picture model.Picture) error {
	if err := tx.lockUser(picture.UserID); err != nil {
		return err
	}
	kept, err := one[struct{ Pictures, Bytes int64 }](
		tx.pictures().Select("COUNT(*) AS pictures, COALESCE(SUM(bytes), 0) AS bytes").Where("user_id = ?", picture.UserID), nil)
	if err != nil {
		return err
	}
	if kept.Pictures >= model.PicturesPerUser || kept.Bytes+picture.Bytes > model.PictureBytesPerUser {
		return model.ErrPictureQuota
	}
	return failure(tx.pictures().Create(&picture).Error)
}

// usePictures marks the pictures of a new review. It locks the same rows as DeletePicture,
// so whichever of the two comes second is refused, and no review shows a deleted picture.
func (tx *Tx) usePictures(names []string) error {
	if len(names) == 0 {
		return nil
	}
	marked := tx.pictures().Where("name IN ?", names).Update("in_review", true)
	if marked.Error == nil && marked.RowsAffected < int64(len(names)) {
		return model.ErrPictureDeleted
	}
	return failure(marked.Error)
}

// DeletePicture deletes the row of one of a user's pictures, unless a review uses it.
func (tx *Tx) DeletePicture(userID uint64, name string) error {
	picture, err := one[model.Picture](tx.pictures().Where("name = ? AND user_id = ?", name, userID).Clauses(forUpdate), model.ErrPictureNotFound)
	if err != nil {
		return err
	}
	if picture.InReview {
		return model.ErrPictureInUse
	}
	return failure(tx.pictures().Where("name = ?", name).Delete(&model.Picture{}).Error)
}
