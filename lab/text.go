package lab

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"shopreview/model"
)

// Language is one of the two languages that the lab speaks.
type Language string

// These are the languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// text is something that the lab says. It stands in the file that uses it, once in each language.
type text struct{ en, zh string }

// same is a text that needs no translation, such as a Redis command.
func same(words string) text { return text{en: words, zh: words} }

func (t text) in(language Language) string {
	if language == Chinese {
		return t.zh
	}
	return t.en
}

// with fills in both languages, as fmt.Sprintf does. Print a figure with %v.
func (t text) with(args ...any) text {
	return text{en: fmt.Sprintf(t.en, args...), zh: fmt.Sprintf(t.zh, args...)}
}

// then joins two sentences.
func (t text) then(next text) text { return text{en: t.en + " " + next.en, zh: t.zh + next.zh} }

// parseLanguage takes a language tag or a locale, such as zh-CN or en_US.UTF-8. With no words it returns English.
func parseLanguage(typed string) (Language, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if end := strings.IndexAny(name, "-_.:"); end > 0 {
		name = name[:end]
	}
	switch name {
	case "zh", "cn", "chinese", "中文":
		return Chinese, nil
	case "en", "english", "英文", "":
		return English, nil
	}
	return English, model.InvalidField("lang", "must be en or zh")
}

// localeLanguage is Chinese if the user's locale is, and otherwise English.
func localeLanguage() Language {
	language, _ := parseLanguage(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), systemLocale()))
	return language
}
