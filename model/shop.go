package model

import "time"

// Shop is a row of tb_shop.
type Shop struct {
	ID         uint64  `json:"id"`
	Name       string  `json:"name"`
	TypeID     uint64  `json:"typeId"`
	Images     string  `json:"images"` // comma-joined
	Area       *string `json:"area,omitempty"`
	Address    string  `json:"address"`
	X          float64 `json:"x"` // longitude
	Y          float64 `json:"y"` // latitude
	AvgPrice   *uint64 `json:"avgPrice,omitempty"`
	Sold       uint32  `json:"sold"`
	Comments   uint32  `json:"comments"`
	Score      uint32  `json:"score"` // stars × 10
	OpenHours  *string `json:"openHours,omitempty"`
	CreateTime Time    `json:"createTime,omitempty" gorm:"->"`
	UpdateTime Time    `json:"updateTime,omitempty" gorm:"->"`

	Distance   *float64 `json:"distance,omitempty" gorm:"->"` // metres, in a nearby search
	HotSeconds int64    `json:"-" gorm:"->"`                  // the logical lifetime, or 0
}

// HotFor is the shop's logical lifetime if it is hot, and 0 if it is not.
func (s Shop) HotFor() time.Duration { return time.Duration(s.HotSeconds) * time.Second }

// ShopInput is a new shop, or a change to the shop with its ID. A nil field keeps its value.
type ShopInput struct {
	ID        *uint64  `json:"id" validate:"omitnil,bigint" gorm:"-"`
	Name      *Line    `json:"name" validate:"required_without=ID,omitnil,notblank,line,max=128"`
	TypeID    *uint64  `json:"typeId" validate:"required_without=ID,omitnil,bigint"`
	Images    *Line    `json:"images" validate:"omitnil,line,max=1024"`
	Area      *Line    `json:"area" validate:"omitnil,line,max=128"`
	Address   *Line    `json:"address" validate:"required_without=ID,omitnil,line,max=255"`
	X         *float64 `json:"x" validate:"required_without=ID,omitnil,min=0,max=180"`
	Y         *float64 `json:"y" validate:"required_without=ID,omitnil,min=0,max=90"`
	AvgPrice  *uint64  `json:"avgPrice" validate:"omitnil,bigint"`
	Sold      *uint32  `json:"sold"`
	Comments  *uint32  `json:"comments"`
	Score     *uint32  `json:"score" validate:"omitnil,max=50"`
	OpenHours *Line    `json:"openHours" validate:"omitnil,line,max=32"`

	CreateTime Ignored `json:"createTime" gorm:"-"`
	UpdateTime Ignored `json:"updateTime" gorm:"-"`
	Distance   Ignored `json:"distance" gorm:"-"`
}

// Shop is the row that a validated input without an ID creates.
func (in ShopInput) Shop() Shop {
	return Shop{
		Name: string(*in.Name), TypeID: *in.TypeID, Address: string(*in.Address), X: *in.X, Y: *in.Y,
		Area: (*string)(in.Area), AvgPrice: in.AvgPrice, OpenHours: (*string)(in.OpenHours),
		Images: string(orZero(in.Images)), Sold: orZero(in.Sold), Comments: orZero(in.Comments), Score: orZero(in.Score),
	}
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// ShopQuery selects the shops of one type.
type ShopQuery struct {
	TypeID uint64
	SortBy string // "", "comments" or "score"
	Near   *Point // nil for anywhere
}

// Point is a longitude and a latitude.
type Point struct{ X, Y float64 }

// ShopType is a row of tb_shop_type.
type ShopType struct {
	ID   uint64  `json:"id"`
	Name *string `json:"name,omitempty"`
	Icon *string `json:"icon,omitempty"`
	Sort *uint32 `json:"sort,omitempty"`
}

// Voucher is a row of tb_voucher. Money is in fen.
type Voucher struct {
	ID          uint64  `json:"id"`
	ShopID      uint64  `json:"shopId"`
	Title       string  `json:"title"`
	SubTitle    *string `json:"subTitle,omitempty"`
	Rules       *string `json:"rules,omitempty"`
	PayValue    uint64  `json:"payValue"`
	ActualValue int64   `json:"actualValue"`
	Type        uint8   `json:"type"`
}

// HotInput names shops to make hot, and their logical lifetime if it is not the default.
type HotInput struct {
	IDs        []uint64 `json:"ids" validate:"required,min=1,max=100,dive,bigint"`
	TTLSeconds *uint32  `json:"ttlSeconds" validate:"omitnil,min=1,max=2592000"`
}

// WarmUpInput asks for the best-selling shops to be cached.
type WarmUpInput struct {
	Top uint32 `json:"top" validate:"min=1,max=100000"`
}
