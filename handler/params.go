package handler

import (
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"shopreview/model"
)

const maxPage = 1000

// id is the :id in the path.
func (c *call) id() (uint64, error) { return parseID("id", c.gin.Param("id")) }

func parseID(field, text string) (uint64, error) {
	id, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, model.InvalidField(field, "must be a whole number from 0 to "+strconv.Itoa(math.MaxInt64))
	}
	return id, nil
}

// query reads the query string, and remembers the first thing wrong with it. An empty parameter counts as absent.
type query struct {
	values url.Values
	err    error
}

func (c *call) query() *query {
	values, err := url.ParseQuery(c.gin.Request.URL.RawQuery)
	if err != nil {
		err = model.InvalidField("query", "is not URL-encoded: "+err.Error())
	}
	return &query{values, err}
}

func (q *query) check(ok bool, field, problem string) {
	if !ok && q.err == nil {
		q.err = model.InvalidField(field, problem)
	}
}

func (q *query) text(field string) string {
	text := strings.TrimSpace(q.values.Get(field))
	q.check(utf8.ValidString(text) && !strings.ContainsRune(text, 0), field, "must be UTF-8 text")
	q.check(utf8.RuneCountInString(text) <= 128, field, "must be at most 128 characters")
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
	q.check(1 <= page && page <= maxPage, "current", fmt.Sprintf("must be a page from 1 to %d", maxPage))
	return page
}

// point is nil if neither x nor y is given.
func (q *query) point() *model.Point {
	if q.text("x") == "" && q.text("y") == "" {
		return nil
	}
	degrees := func(field string, limit float64) float64 {
		value, err := strconv.ParseFloat(q.number(field), 64)
		q.check(err == nil && math.Abs(value) <= limit, field, fmt.Sprintf("must be a number from -%v to %[1]v, and x and y go together", limit))
		return value
	}
	return &model.Point{X: degrees("x", 180), Y: degrees("y", 90)}
}
