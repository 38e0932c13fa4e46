package handler

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gin-gonic/gin"
	"golang.org/x/text/width"

	"shopreview/model"
)

const maxPage = 1000

// pathID returns the :id in the path. If that is not an id, it replies with the error.
func pathID(c *gin.Context) (id uint64, ok bool) {
	id, err := parseID("id", c.Param("id"))
	if err != nil {
		fail(c, err)
	}
	return id, err == nil
}

func parseID(field, text string) (uint64, error) {
	id, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, model.InvalidField(field, "must be a whole number from 0 to "+strconv.Itoa(math.MaxInt64))
	}
	return id, nil
}

// query reads the query string, and remembers the first thing wrong with it. An empty parameter counts as absent.
type query struct {
	c      *gin.Context
	values url.Values
	err    error
}

func queryOf(c *gin.Context) *query {
	values, err := url.ParseQuery(c.Request.URL.RawQuery)
	if err != nil && fromPages(c) {
		values, err = url.ParseQuery(escapeTyped(c.Request.URL.RawQuery))
	}
	if err != nil {
		err = model.InvalidField("query", "is not URL-encoded: "+err.Error())
	}
	return &query{c: c, values: values, err: err}
}

var escapeOrStray = regexp.MustCompile(`%[[:xdigit:]]{2}|[%;]`)

// escapeTyped escapes what a browser does not. The pages put a search such as "100%" into the URL as it was typed.
func escapeTyped(rawQuery string) string {
	return escapeOrStray.ReplaceAllStringFunc(rawQuery, func(match string) string {
		if len(match) == 1 {
			return url.QueryEscape(match)
		}
		return match
	})
}

// ok reports whether all the parameters that were read are right. If not, it replies with the error.
func (q *query) ok() bool {
	if q.err != nil {
		fail(q.c, q.err)
	}
	return q.err == nil
}

func (q *query) check(ok bool, field, problem string) {
	if !ok && q.err == nil {
		q.err = model.InvalidField(field, problem)
	}
}

func (q *query) text(field string) string {
	text := strings.TrimSpace(q.values.Get(field))
	q.check(utf8.ValidString(text) && !strings.ContainsRune(text, 0), field, "must be UTF-8 text")
	if utf8.RuneCountInString(text) > 128 && q.err == nil {
		q.err = model.TextTooLong(field, "128")
	}
	return text
}

// number narrows the full-width digits of a Chinese keyboard.
func (q *query) number(field string) string { return width.Fold.String(q.text(field)) }

func (q *query) id(field string) uint64 {
	q.check(q.text(field) != "", field, "is required")
	id, err := parseID(field, q.number(field))
	if q.err == nil {
		q.err = err
	}
	return id
}

func (q *query) page() int {
	if q.text("current") == "" {
		return 1
	}
	page, _ := strconv.Atoi(q.number("current"))
	q.check(1 <= page && page <= maxPage, "current", "must be a page from 1 to 1000")
	return page
}

func (q *query) point() (point model.Point, given bool) {
	if q.text("x") == "" && q.text("y") == "" {
		return point, false
	}
	degrees := func(field string, limit float64) float64 {
		value, err := strconv.ParseFloat(q.number(field), 64)
		if inRange := err == nil && math.Abs(value) <= limit; !inRange {
			q.check(false, field, fmt.Sprintf("must be a number from -%v to %[1]v, and x and y go together", limit))
		}
		return value
	}
	return model.Point{X: degrees("x", 180), Y: degrees("y", 90)}, true
}
