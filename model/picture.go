package model

import (
	"regexp"
	"slices"
)

// These are the limits on pictures. The errors below state them.
const (
	MaxPictureBytes     = 10 << 20
	PictureBytesPerUser = 200 << 20
	PicturesPerUser     = 500
)

// Picture is a row of shopreview_picture.
type Picture struct {
	Name     string // its path inside UPLOAD_DIR, and after /imgs in a URL
	UserID   uint64
	Bytes    int64
	InReview bool
}

// pictureName matches the names that we choose, and no name of the course's own files.
var pictureName = regexp.MustCompile(`/blogs/[a-z2-7]/[a-z2-7]/[a-z2-7]{26}\.(?:jpg|png|gif|webp)`)

// IsPictureName reports whether we could have chosen this name. No other name is ever used as a path in UPLOAD_DIR.
func IsPictureName(name string) bool { return name != "" && pictureName.FindString(name) == name }

// Pictures returns the names of the uploaded pictures among a review's images, each of them once.
func (r Review) Pictures() []string {
	return slices.Compact(slices.Sorted(slices.Values(pictureName.FindAllString(r.Images, -1))))
}

// These are the errors of pictures.
var (
	ErrNotAPicture     = NewError(Invalid, "not_a_picture", "file must be a JPEG, PNG, GIF or WebP picture", "请选择 JPEG、PNG、GIF 或 WebP 格式的图片")
	ErrPictureTooLarge = NewError(TooLarge, "picture_too_large", "file must be at most 10 MB", "图片太大，请压缩到 10 MB 以内")
	ErrPictureQuota    = NewError(Conflict, "picture_quota", "a user may keep at most 500 pictures, and 200 MB in all",
		"每人最多保存 500 张图片，总共不超过 200 MB，请先删掉还没发布的图片")
	ErrBadPictureName  = NewError(Invalid, "invalid_input", "name must be /imgs followed by a path from POST /upload/blog", "错误的文件名称")
	ErrPictureNotFound = NewError(NotFound, "picture_not_found", "you have no picture with this name", "图片不存在，或者不是你上传的")
	ErrPictureInUse    = NewError(Conflict, "picture_in_use", "a review uses this picture", "这张图片已经用在笔记里，不能删除")
	ErrPictureDeleted  = NewError(NotFound, "picture_not_found", "images names a picture that has been deleted", "有图片已被删除，请重新上传后再发布")
)
