package handler

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/model"
	"shopreview/service/cache"
)

// failure is the body of a reply that is not a success.
type failure struct {
	Success  bool   `json:"success"`
	ErrorMsg string `json:"errorMsg,omitempty"`
	Code     string `json:"code,omitempty"`
}

var (
	jsonType              = []string{"application/json; charset=utf-8"}
	noData                = []byte(`{"success":true}`)
	beforeData, afterData = []byte(`{"success":true,"data":`), []byte(`}`)
)

// Reply sends what a service returned: the data, or else the error.
func Reply[T any](c *gin.Context, data T, err error) {
	if err != nil {
		fail(c, err)
		return
	}
	encoded, err := json.Marshal(data)
	replyEncoded(c, encoded, err)
}

// done is Reply for a service that returns no data.
func done(c *gin.Context, err error) {
	if err != nil {
		fail(c, err)
		return
	}
	write(c, http.StatusOK, noData)
}

// replyList is Reply for a page that several requests share.
func replyList[T any](c *gin.Context, page cache.List[T], err error) {
	if err != nil {
		fail(c, err)
		return
	}
	encoded, err := page.JSON()
	replyEncoded(c, encoded, err)
}

func replyEncoded(c *gin.Context, data []byte, err error) {
	if err != nil {
		fail(c, err)
		return
	}
	write(c, http.StatusOK, beforeData, data, afterData)
}

func write(c *gin.Context, status int, parts ...[]byte) {
	c.Writer.Header()["Content-Type"] = jsonType
	c.Status(status)
	for _, part := range parts {
		_, _ = c.Writer.Write(part) // This fails only if the client has gone.
	}
}

var statusOf = [...]int{
	model.Internal:     http.StatusInternalServerError,
	model.Invalid:      http.StatusBadRequest,
	model.Unauthorized: http.StatusUnauthorized,
	model.Forbidden:    http.StatusForbidden,
	model.NotFound:     http.StatusNotFound,
	model.Conflict:     http.StatusConflict,
	model.TooLarge:     http.StatusRequestEntityTooLarge,
	model.TooMany:      http.StatusTooManyRequests,
	model.Unavailable:  http.StatusServiceUnavailable,
}

// fail is the one place where an error becomes a reply. Its cause goes only to the log.
func fail(c *gin.Context, err error) {
	c.Abort()
	known, ok := errors.AsType[*model.Error](err)
	if !ok {
		known = model.ErrInternal
	}
	status, body := statusOf[known.Kind], failure{ErrorMsg: known.Message, Code: known.Code}
	if status >= http.StatusInternalServerError {
		_ = c.Error(err) // observe logs it.
	}
	switch known.Kind {
	case model.Unavailable:
		c.Header("Retry-After", "1")
	case model.Unauthorized:
		c.Header("WWW-Authenticate", "Bearer")
	}
	if fromPages(c) {
		status, body = forPages(known, status)
	}
	write(c, status, encodeFailure(body))
}
