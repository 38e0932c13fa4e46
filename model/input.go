package model

import (
	"encoding/json/v2"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Line is one line of a user's text, without the spaces around it.
type Line string

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Line) UnmarshalText(text []byte) error {
	*l = Line(strings.TrimSpace(string(text)))
	return nil
}

// Text is several lines of a user's text, with Unix line ends.
type Text string

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Text) UnmarshalText(text []byte) error {
	*t = Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(string(text))))
	return nil
}

// Digits is a phone number or a code as it was typed, in a JSON string or a JSON number.
type Digits string

// UnmarshalJSON implements json.Unmarshaler.
func (d *Digits) UnmarshalJSON(value []byte) error {
	if unicode.IsDigit(rune(value[0])) {
		*d = Digits(value)
		return nil
	}
	return json.Unmarshal(value, (*string)(d))
}

// Plain narrows the full-width digits of a Chinese keyboard, and drops spaces,
// dashes, brackets and the invisible marks that come along with a pasted number.
func (d Digits) Plain() string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf, unicode.Ps, unicode.Pe) {
			return -1
		}
		return r
	}, width.Fold.String(string(d)))
}

var mobile = regexp.MustCompile(`^(?:\+?86|0086)?(1[3-9]\d{9})$`)

// Phone returns the 11 digits of a Chinese mobile number.
func (d Digits) Phone() (string, error) {
	match := mobile.FindStringSubmatch(d.Plain())
	if match == nil {
		return "", ErrBadPhone
	}
	return match[1], nil
}

// Ignored is a field that a client may send back as it read it, but cannot set.
type Ignored struct{}

// UnmarshalJSON implements json.Unmarshaler.
func (*Ignored) UnmarshalJSON([]byte) error { return nil }
