// Package model holds the rows, the requests and the domain errors.
package model

import "fmt"

// Kind is the class of a domain error. The handlers map it to an HTTP status.
type Kind int

// These are the kinds of domain error.
const (
	Internal Kind = iota
	Invalid
	Unauthorized
	Forbidden
	NotFound
	Conflict
	TooLarge
	TooMany
	Unavailable
)

// Error is a failure that the caller may be told about. Whatever is wrapped around it goes only to the log.
type Error struct {
	Kind    Kind
	Code    string // stable, for programs
	Message string // in English, for curl and programs
	Chinese string // for the course's pages; it tells a person what to do
}

// NewError returns a domain error.
func NewError(kind Kind, code, message, chinese string) *Error {
	return &Error{Kind: kind, Code: code, Message: message, Chinese: chinese}
}

func (e *Error) Error() string { return e.Message }

// Is makes errors.Is compare codes, so that an error with a more exact message still matches.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// Because attaches the cause of a failure, for the log.
func (e *Error) Because(cause error) error { return fmt.Errorf("%w: %w", e, cause) }

const busy = "服务繁忙，请稍后再试"

// These are the errors of shops, users and reviews, and those that any request can have.
var (
	ErrShopNotFound   = NewError(NotFound, "shop_not_found", "no shop has this id", "店铺不存在！")
	ErrUserNotFound   = NewError(NotFound, "user_not_found", "no user has this id", "用户不存在")
	ErrNoProfile      = NewError(NotFound, "profile_not_found", "this user has no profile", "该用户还没有填写资料")
	ErrReviewNotFound = NewError(NotFound, "review_not_found", "no review has this id", "笔记不存在！")
	ErrNoCode         = NewError(NotFound, "code_not_found", "this phone has no pending code", "该手机号没有待用的验证码")
	ErrNoRoute        = NewError(NotFound, "route_not_found", "no endpoint has this method and path", "没有这个功能")

	ErrBodyTooLarge   = NewError(TooLarge, "body_too_large", "body must be at most 64 KB", "内容太长，请缩短后重试（笔记正文最多 2048 字）")
	ErrShopIDRequired = NewError(Invalid, "shop_id_required", "id is required", "店铺id不能为空")
	ErrBadPhone       = NewError(Invalid, "invalid_phone", "phone must be a mobile number of 11 digits, starting with 13 to 19", "手机号格式错误！")
	ErrWrongCode      = NewError(Invalid, "wrong_code", "code is wrong, used or expired", "验证码错误或已过期，请检查后重试，或重新获取验证码")
	ErrCodeTooSoon    = NewError(TooMany, "code_too_soon", "phone was sent a code less than a minute ago", "验证码发送太频繁，请一分钟后再试")
	ErrTooManyCodes   = NewError(TooMany, "too_many_codes", "too many codes are being asked for; try again shortly", "获取验证码的人太多，请稍后再试")

	ErrLoginRequired = NewError(Unauthorized, "login_required", "put a token from POST /user/login in the authorization header", "请先登录")
	ErrAdminRequired = NewError(Unauthorized, "admin_required",
		"put the admin token in the authorization header: it is ADMIN_TOKEN, or else printed in the server's log at start",
		"需要管理员令牌：即 ADMIN_TOKEN，未设置时见服务启动日志")

	ErrCacheDown    = NewError(Unavailable, "cache_unavailable", "Redis is unavailable; try again shortly", busy)
	ErrDatabaseDown = NewError(Unavailable, "database_unavailable", "the database did not answer; try again shortly", busy)
	ErrOverloaded   = NewError(Unavailable, "overloaded", "the server is too busy; try again shortly", busy)
	ErrRowBusy      = NewError(Unavailable, "row_busy", "the row is being written; try again shortly", busy)
	ErrTooLate      = NewError(Unavailable, "too_late", "the request ran out of time or its caller has gone, so nothing was written; try again", busy)
	ErrSearchCutOff = NewError(Unavailable, "search_cut_off", "the search by name was cut off after scanning for a second", "搜索超时，请换个关键词")
	ErrInternal     = NewError(Internal, "internal", "something went wrong; the server's log has the cause", "服务器出错了，原因见服务日志")
)

// UnknownShop says that an input names a shop which does not exist.
func UnknownShop(field string, id uint64) *Error {
	return NewError(NotFound, ErrShopNotFound.Code, fmt.Sprintf("%s names shop %d, which does not exist", field, id), ErrShopNotFound.Chinese)
}
