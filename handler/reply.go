package handler

import (
	"encoding/json"
	"errors"
	"net/http"

	"shopreview/model"
)

// envelope is the body of every reply.
type envelope struct {
	Success  bool   `json:"success"`
	Data     any    `json:"data,omitempty"`
	ErrorMsg string `json:"errorMsg,omitempty"`
	Code     string `json:"code,omitempty"`
}

var jsonType = []string{"application/json; charset=utf-8"}

// ok replies with what a service returned, unless that is an error.
func (c *call) ok(data any, err error) error {
	if err != nil {
		return err
	}
	return c.send(http.StatusOK, envelope{Success: true, Data: data})
}

// done is ok for a service that returns no data.
func (c *call) done(err error) error { return c.ok(nil, err) }

func (c *call) send(status int, body envelope) error {
	encoded, err := json.Marshal(body)
	if err == nil {
		c.write(status, encoded)
	}
	return err
}

func (c *call) write(status int, parts ...[]byte) {
	c.gin.Writer.Header()["Content-Type"] = jsonType
	c.gin.Status(status)
	for _, part := range parts {
		_, _ = c.gin.Writer.Write(part) // it fails only if the client has gone
	}
}

var statusOf = [...]int{
	model.Internal:     http.StatusInternalServerError,
	model.Invalid:      http.StatusBadRequest,
	model.Unauthorized: http.StatusUnauthorized,
	model.NotFound:     http.StatusNotFound,
	model.TooLarge:     http.StatusRequestEntityTooLarge,
	model.TooMany:      http.StatusTooManyRequests,
	model.Unavailable:  http.StatusServiceUnavailable,
}

// fail is the one place where an error becomes a reply. Its cause goes only to the log.
func (s *Server) fail(c *call, err error) {
	known, ok := errors.AsType[*model.Error](err)
	if !ok {
		known = model.ErrInternal
	}
	status, body := statusOf[known.Kind], envelope{ErrorMsg: known.Message, Code: known.Code}
	if status >= http.StatusInternalServerError {
		s.Log.Warn.Printf("%s %.300s: %v", c.gin.Request.Method, c.gin.Request.URL.Path, err)
	}
	if known.Kind == model.Unavailable {
		c.gin.Header("Retry-After", "1")
	}
	if c.dialect == frontEnd {
		status, body = forFrontEnd(known, status)
	}
	_ = c.send(status, body) // strings always encode
}
