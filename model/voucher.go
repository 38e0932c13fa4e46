package model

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

	// Only a flash sale has these. They come from tb_seckill_voucher.
	Stock     *int64 `json:"stock,omitempty" gorm:"->"`
	BeginTime Time   `json:"beginTime,omitempty" gorm:"-"`
	EndTime   Time   `json:"endTime,omitempty" gorm:"-"`
}

// These are the values of Voucher.Type.
const (
	OrdinaryVoucher = 0
	FlashSale       = 1
)

// VoucherInput is a new voucher. A flash sale needs Stock, BeginTime and EndTime too.
type VoucherInput struct {
	ShopID      *Whole `json:"shopId" validate:"required"`
	Title       *Line  `json:"title" validate:"required,notblank,line,max=255"`
	SubTitle    *Line  `json:"subTitle" validate:"omitnil,line,max=255"`
	Rules       *Text  `json:"rules" validate:"omitnil,text,max=1024"`
	PayValue    *Whole `json:"payValue" validate:"required"`
	ActualValue *Whole `json:"actualValue" validate:"required,min=1"`
	Type        *Whole `json:"type" validate:"omitnil,max=1"`
	Status      *Whole `json:"status" validate:"omitnil,min=1,max=1"` // The course's requests may have it. 1 is "on offer".
	Stock       *Whole `json:"stock" validate:"omitnil,max=2147483647"`
	BeginTime   *Line  `json:"beginTime"`
	EndTime     *Line  `json:"endTime"`

	ID Ignored `json:"id"`
}

// Voucher returns the row of tb_voucher that a validated input creates. It fails if the input describes the other type.
func (in VoucherInput) Voucher(voucherType uint8) (Voucher, error) {
	isSale := voucherType == FlashSale
	switch {
	case isSale && in.Type != nil && *in.Type != FlashSale:
		return Voucher{}, InvalidField("type", "must be 1 for a flash sale; POST /voucher adds an ordinary voucher")
	case isSale && in.Stock == nil:
		return Voucher{}, InvalidField("stock", "is required")
	case isSale && in.BeginTime == nil:
		return Voucher{}, InvalidField("beginTime", "is required")
	case isSale && in.EndTime == nil:
		return Voucher{}, InvalidField("endTime", "is required")
	case !isSale && orZero(in.Type) == FlashSale:
		return Voucher{}, InvalidField("type", "must be 0 for an ordinary voucher; POST /voucher/seckill adds a flash sale")
	case !isSale && (in.Stock != nil || in.BeginTime != nil || in.EndTime != nil):
		return Voucher{}, InvalidField("stock, beginTime and endTime", "are only for a flash sale, which POST /voucher/seckill adds")
	}
	return Voucher{
		ShopID: uint64(*in.ShopID), Title: string(*in.Title), SubTitle: (*string)(in.SubTitle), Rules: (*string)(in.Rules),
		PayValue: uint64(*in.PayValue), ActualValue: int64(*in.ActualValue), Type: voucherType,
	}, nil
}
