package model

import (
	"encoding/json/v2"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// Whole is a whole number in a request, from 0 to the largest bigint. As in the course, 80, 80.0 and "80" are the same.
type Whole uint64

var wholeNumber = regexp.MustCompile(`^(\d+)(?:\.0+)?$`)

// UnmarshalJSON implements json.Unmarshaler.
func (w *Whole) UnmarshalJSON(value []byte) error {
	if match := wholeNumber.FindStringSubmatch(numberText(value)); match != nil {
		if n, err := strconv.ParseUint(match[1], 10, 63); err == nil {
			*w = Whole(n)
			return nil
		}
	}
	return errors.New("not a whole number")
}

// Decimal is a number in a request, with or without quotes.
type Decimal float64

// UnmarshalJSON implements json.Unmarshaler.
func (d *Decimal) UnmarshalJSON(value []byte) error {
	n, err := strconv.ParseFloat(numberText(value), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return errors.New("not a number")
	}
	*d = Decimal(n)
	return nil
}

// numberText removes the quotes and spaces around a number, and narrows the full-width digits of a Chinese keyboard.
func numberText(value []byte) string {
	text := string(value)
	_ = json.Unmarshal(value, &text) // A value that is not a string stays as it is.
	return strings.TrimSpace(width.Fold.String(text))
}
