package handler

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"shopreview/model"
)

const maxBody = 64 << 10

// bind reads a JSON body into a new T, lets each of prepare look at it, and validates it. If that fails, it replies with the error.
func bind[T any](c *gin.Context, prepare ...func(*T) error) (in T, ok bool) {
	in, err := decode[T](c)
	for _, step := range prepare {
		if err == nil {
			err = step(&in)
		}
	}
	if err == nil {
		err = validate(in)
	}
	if err != nil {
		fail(c, err)
	}
	return in, err == nil
}

// decode ignores Content-Type, which curl users leave out. It refuses a field that T lacks,
// since a misspelt one would otherwise be dropped from an update without a word.
func decode[T any](c *gin.Context) (in T, err error) {
	_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(requestTimeout))
	raw, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return in, model.ErrBodyTooLarge
	} else if err != nil {
		return in, model.InvalidField("body", "did not arrive in full")
	}
	_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Time{})

	// Windows editors put a byte order mark first, and PowerShell saves UTF-16.
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), raw)
	if err != nil {
		return in, model.InvalidField("body", "must be UTF-8; on Windows, run chcp 65001 or save the file as UTF-8")
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return in, model.InvalidField("body", "must be a JSON object")
	}
	if err := json.Unmarshal(text, &in, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true)); err != nil {
		return in, explain(err)
	}
	return in, nil
}

// explain names the field that a decoding error is about.
func explain(err error) error {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return model.InvalidField("body", "is not valid JSON: "+strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	field := strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), ".")
	if errors.Is(err, json.ErrUnknownName) {
		return model.InvalidField(field, "is not a field of this request")
	}
	return model.InvalidField(field, "must be "+describe(wrong.GoType))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Uint64:
		return "a whole number, 0 or more"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "an array"
	}
	return "a string"
}
