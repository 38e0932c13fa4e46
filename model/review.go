package model

// Review is a row of tb_blog, with what is known of its author and its reader.
type Review struct {
	ID         uint64  `json:"id"`
	ShopID     int64   `json:"shopId"`
	UserID     uint64  `json:"userId"`
	Title      string  `json:"title"`
	Images     string  `json:"images"`
	Content    string  `json:"content"`
	Liked      *uint32 `json:"liked,omitempty"`
	Comments   *uint32 `json:"comments,omitempty"`
	CreateTime Time    `json:"createTime,omitempty" gorm:"->"`
	UpdateTime Time    `json:"updateTime,omitempty" gorm:"->"`

	Name   *string `json:"name,omitempty" gorm:"-"`
	Icon   *string `json:"icon,omitempty" gorm:"-"`
	IsLike *bool   `json:"isLike,omitempty" gorm:"-"` // only for a logged-in reader
}

// ReviewInput is a new review.
type ReviewInput struct {
	ShopID  *Whole `json:"shopId" validate:"required"`
	Title   Line   `json:"title" validate:"notblank,line,max=255"`
	Images  Line   `json:"images" validate:"line,max=2048"`
	Content Text   `json:"content" validate:"notblank,text,max=2048"`

	ID         Ignored `json:"id"`
	UserID     Ignored `json:"userId"`
	Liked      Ignored `json:"liked"`
	Comments   Ignored `json:"comments"`
	CreateTime Ignored `json:"createTime"`
	UpdateTime Ignored `json:"updateTime"`
	Name       Ignored `json:"name"`
	Icon       Ignored `json:"icon"`
	IsLike     Ignored `json:"isLike"`
}

// Review is the row that a validated input creates.
func (in ReviewInput) Review(authorID uint64) Review {
	return Review{
		ShopID: int64(*in.ShopID), UserID: authorID,
		Title: string(in.Title), Images: string(in.Images), Content: string(in.Content),
		Liked: new(uint32), Comments: new(uint32),
	}
}
