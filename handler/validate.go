package handler

import (
	"errors"
	"reflect"
	"strings"
	"unicode"

	"github.com/go-playground/validator/v10"
	"github.com/go-playground/validator/v10/non-standard/validators"

	"shopreview/model"
)

// rules checks the validate tags in model. They follow MySQL's columns, so SQLite refuses the same input.
var rules = func() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("json") })
	noControlsBut := func(allowed string) validator.Func {
		return func(f validator.FieldLevel) bool {
			return !strings.ContainsFunc(f.Field().String(), func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune(allowed, r) })
		}
	}
	for tag, rule := range map[string]validator.Func{
		"notblank": validators.NotBlank, "line": noControlsBut("\t"), "text": noControlsBut("\t\n"),
	} {
		_ = v.RegisterValidation(tag, rule) // it fails only for an empty tag
	}
	return v
}()

// validate names the first field that breaks a rule.
func validate(in any) error {
	err := rules.Struct(in)
	broken, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return err
	}
	rule := broken[0]
	switch field, limit := rule.Field(), rule.Param(); rule.ActualTag() {
	case "required", "required_without":
		return model.MissingField(field, "is required")
	case "notblank":
		return model.MissingField(field, "must not be blank")
	case "line":
		return model.UnprintableText(field, "must be one line, with no control characters")
	case "text":
		return model.UnprintableText(field, "must have no control characters")
	case "min":
		return model.InvalidField(field, "must be at least "+limit+units[rule.Kind()])
	case "max":
		if rule.Kind() == reflect.String {
			return model.TextTooLong(field, limit)
		}
		return model.InvalidField(field, "must be at most "+limit+units[rule.Kind()])
	default:
		return model.InvalidField(field, strings.TrimSpace("breaks the rule "+rule.ActualTag()+" "+limit))
	}
}

var units = map[reflect.Kind]string{reflect.String: " characters", reflect.Slice: " in length"}
