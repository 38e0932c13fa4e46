package model

import (
	"fmt"
	"time"
)

// Order is a row of tb_voucher_order.
type Order struct {
	ID         uint64 `json:"id,string"` // JavaScript would round a number this large.
	UserID     uint64 `json:"userId"`
	VoucherID  uint64 `json:"voucherId"`
	Status     uint8  `json:"status"`
	CreateTime Time   `json:"createTime,omitempty"`
}

// Sale is a row of tb_seckill_voucher. Its times are on the database's clock.
type Sale struct {
	Stock      int64
	Begin, End time.Time

	Now      time.Time // what the clock read when the row was selected
	Identity string    // differs from that of a sale which had the same id before, or has it in another database
}

// These are the errors of the flash sale.
var (
	ErrVoucherNotFound  = NewError(NotFound, "voucher_not_found", "no voucher has this id", "优惠券不存在")
	ErrVoucherWithdrawn = NewError(NotFound, ErrVoucherNotFound.Code, "this voucher is not on offer, because its status is not 1", "优惠券已下架")
	ErrNotAFlashSale    = NewError(Conflict, "not_a_flash_sale", "this is an ordinary voucher, and only a flash sale can be bought here", "这不是秒杀券，不能抢购")
	ErrSoldOut          = NewError(Conflict, "sold_out", "this voucher is sold out", "库存不足")
	ErrAlreadyBought    = NewError(Conflict, "already_bought", "you have already bought this voucher; GET /voucher-order/of/me lists your orders", "禁止重复下单")

	// ErrRedisTooOld is not a 503, because trying again will not help, and the course's pages would hide its message.
	ErrRedisTooOld = NewError(Conflict, "redis_too_old",
		"the flash sale needs Redis 5.0 or later, which has Streams: upgrade Redis, or unset REDIS_URL to use the embedded one",
		"秒杀用到了 Stream，需要 Redis 5.0 或更高版本")

	ErrAdmissionUnknown = NewError(Unavailable, ErrCacheDown.Code, "Redis did not answer"+mayBeCompleted, mayBeCompletedChinese)
	ErrOrderDelayed     = NewError(Unavailable, ErrDatabaseDown.Code, "the database did not store the order in time"+mayBeCompleted, mayBeCompletedChinese)
)

const (
	mayBeCompleted        = "; the order may still be completed, so look at GET /voucher-order/of/me in a few seconds"
	mayBeCompletedChinese = "下单结果还未确定，请稍后查看订单"
)

// SaleNotStarted says what the database's clock reads, because a clock in another time zone is the usual surprise.
func SaleNotStarted(begin, now time.Time) *Error {
	message := fmt.Sprintf("the sale begins at %s, and the database's clock reads %s", TimeOf(begin), TimeOf(now))
	return NewError(Conflict, "sale_not_started", message, "秒杀尚未开始（数据库当前时间 "+now.Format(time.DateTime)+"）")
}

// SaleEnded says what the database's clock reads, as SaleNotStarted does.
func SaleEnded(end, now time.Time) *Error {
	message := fmt.Sprintf("the sale ended at %s, and the database's clock reads %s", TimeOf(end), TimeOf(now))
	return NewError(Conflict, "sale_ended", message, "秒杀已经结束（数据库当前时间 "+now.Format(time.DateTime)+"）")
}
