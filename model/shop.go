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
	HotSeconds int64    `json:"-" gorm:"->"`                  // the logical TTL, or 0
}

// HotFor is the shop's logical TTL if it is hot, and 0 if it is not.
func (s Shop) HotFor() time.Duration { return time.Duration(s.HotSeconds) * time.Second }

// ShopInput is a new shop, or a change to the shop with its ID. A nil field keeps its value.
type ShopInput struct {
	ID        *Whole   `json:"id" gorm:"-"`
	Name      *Line    `json:"name" validate:"required_without=ID,omitnil,notblank,line,max=128"`
	TypeID    *Whole   `json:"typeId" validate:"required_without=ID"`
	Images    *Line    `json:"images" validate:"omitnil,line,max=1024"`
	Area      *Line    `json:"area" validate:"omitnil,line,max=128"`
	Address   *Line    `json:"address" validate:"required_without=ID,omitnil,line,max=255"`
	X         *Decimal `json:"x" validate:"required_without=ID,omitnil,min=0,max=180"`
	Y         *Decimal `json:"y" validate:"required_without=ID,omitnil,min=0,max=90"`
	AvgPrice  *Whole   `json:"avgPrice"`
	Sold      *Whole   `json:"sold" validate:"omitnil,max=4294967295"`
	Comments  *Whole   `json:"comments" validate:"omitnil,max=4294967295"`
	Score     *Whole   `json:"score" validate:"omitnil,max=50"`
	OpenHours *Line    `json:"openHours" validate:"omitnil,line,max=32"`

	CreateTime Ignored `json:"createTime" gorm:"-"`
	UpdateTime Ignored `json:"updateTime" gorm:"-"`
	Distance   Ignored `json:"distance" gorm:"-"`
}

// Shop is the row that a validated input without an ID creates.
func (in ShopInput) Shop() Shop {
	return Shop{
		Name: string(*in.Name), TypeID: uint64(*in.TypeID), Address: string(*in.Address), X: float64(*in.X), Y: float64(*in.Y),
		Area: (*string)(in.Area), AvgPrice: (*uint64)(in.AvgPrice), OpenHours: (*string)(in.OpenHours),
		Images: string(orZero(in.Images)),
		Sold:   uint32(orZero(in.Sold)), Comments: uint32(orZero(in.Comments)), Score: uint32(orZero(in.Score)),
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
	Nearby bool   // only the shops around Near
	Near   Point
	Page   Page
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

// HotInput names shops to make hot, and their logical TTL if it is not the default.
type HotInput struct {
	IDs        []Whole `json:"ids" validate:"required,min=1,max=100"`
	TTLSeconds *Whole  `json:"ttlSeconds" validate:"omitnil,min=1,max=2592000"`
}

// WarmUpInput asks for the best-selling shops to be cached.
type WarmUpInput struct {
	Top Whole `json:"top" validate:"min=1,max=100000"`
}
