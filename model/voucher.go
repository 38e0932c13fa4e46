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
}
