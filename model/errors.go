// Package model holds the rows, the requests and the domain errors.
package model

import "fmt"

// Kind is the class of a domain error. The handlers map it to an HTTP status.
type Kind int

// The kinds of domain error.
const (
	Internal Kind = iota
	Invalid
	Unauthorized
	NotFound
	TooLarge
	TooMany
	Unavailable
)

// Error is a failure that the caller may be told about.
// Whatever is wrapped around it goes only to the log.
type Error struct {
	Kind    Kind
	Code    string // stable, for programs
	Field   string // the input at fault, if there is one
	Message string
}

func (e *Error) Error() string { return e.Message }

// The domain errors.
var (
	ErrShopNotFound   = &Error{NotFound, "shop_not_found", "", "no shop has this id"}
	ErrUserNotFound   = &Error{NotFound, "user_not_found", "", "no user has this id"}
	ErrNoProfile      = &Error{NotFound, "profile_not_found", "", "this user has no profile"}
	ErrReviewNotFound = &Error{NotFound, "review_not_found", "", "no review has this id"}
	ErrNoCode         = &Error{NotFound, "code_not_found", "", "this phone has no pending code"}

	ErrNoRoute = &Error{NotFound, "route_not_found", "", "no endpoint has this method and path"}

	ErrBodyTooLarge   = &Error{TooLarge, "body_too_large", "body", "body must be at most 64 KB"}
	ErrShopIDRequired = &Error{Invalid, "shop_id_required", "id", "id is required"}
	ErrBadPhone       = &Error{Invalid, "invalid_phone", "phone", "phone must be a mobile number of 11 digits, starting with 13 to 19"}
	ErrWrongCode      = &Error{Invalid, "wrong_code", "code", "code is wrong, used or expired"}
	ErrCodeTooSoon    = &Error{TooMany, "code_too_soon", "phone", "phone was sent a code less than a minute ago"}

	ErrLoginRequired = &Error{Unauthorized, "login_required", "", "put a token from POST /user/login in the authorization header"}
	ErrAdminRequired = &Error{Unauthorized, "admin_required", "",
		"put the admin token in the authorization header: it is ADMIN_TOKEN, or else printed in the server's log at start"}

	ErrCacheDown    = &Error{Unavailable, "cache_unavailable", "", "Redis is unavailable; try again shortly"}
	ErrDatabaseDown = &Error{Unavailable, "database_unavailable", "", "the database did not answer; try again shortly"}
	ErrOverloaded   = &Error{Unavailable, "overloaded", "", "the server is too busy; try again shortly"}
	ErrSearchCutOff = &Error{Unavailable, "search_cut_off", "name", "the search by name was cut off after scanning for a second"}
	ErrLabBusy      = &Error{TooMany, "lab_busy", "", "another experiment is running; try again when it has finished"}
	ErrInternal     = &Error{Internal, "internal", "", "something went wrong; the server's log has the cause"}
	ErrRowBusy      = &Error{Unavailable, "row_busy", "", "the row is being written; try again shortly"}
)

// InvalidField says what is wrong with one input, as in InvalidField("x", "must be a number").
func InvalidField(field, problem string) *Error {
	return &Error{Invalid, "invalid_input", field, field + " " + problem}
}

// UnknownShop says that an input names a shop which does not exist.
func UnknownShop(field string, id uint64) *Error {
	return &Error{NotFound, ErrShopNotFound.Code, field, fmt.Sprintf("%s names shop %d, which does not exist", field, id)}
}

// Because attaches the cause, for the log. It returns nil if there is no cause.
func (e *Error) Because(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", e, cause)
}
