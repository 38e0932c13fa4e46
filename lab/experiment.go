package lab

import (
	"slices"
	"strings"

	"shopreview/model"
)

// Experiment is one problem, and the variants that it compares.
type Experiment struct {
	name         string
	lessons      text
	title, setup text
	variants     []variant

	// figures are the columns of its table. They are figures of meter.go, or its own, which its variants pass to record.
	figures []text
	// overTime adds a chart of each variant's queries over time.
	overTime bool
	// conclude is given the figures of each variant, in order.
	conclude func(of []figures) text
}

type variant struct {
	name text
	cure string // the file that holds the cure; "" for a variant that has the problem
	run  func(*trial)
}

// figures are the measurements of one variant, by their names.
type figures map[text]float64

// experiments returns them in the order of the lessons.
func experiments() []Experiment {
	return []Experiment{
		updateOrder(), writePatterns(), eviction(), penetration(), breakdown(), doubleCheck(), avalanche(), outage(), flashSale(),
	}
}

// lessons names lessons of the caching chapter.
func lessons(numbers string) text {
	if strings.ContainsAny(numbers, "–,") {
		return text{en: "lessons %s", zh: "第 %s 节"}.with(numbers)
	}
	return text{en: "lesson %s", zh: "第 %s 节"}.with(numbers)
}

// Names lists the experiments, for a message.
func Names() string {
	var names []string
	for _, e := range experiments() {
		names = append(names, e.name)
	}
	return strings.Join(names, ", ")
}

func find(typed string) (Experiment, error) {
	all, name := experiments(), strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "_", "-")
	i := slices.IndexFunc(all, func(e Experiment) bool { return e.name == name })
	if i < 0 {
		return Experiment{}, model.InvalidField("experiment", "must be one of "+Names())
	}
	return all[i], nil
}

// Description is an experiment as the API lists it.
type Description struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Lessons  string `json:"lessons"` // such as "04–05"
	Label    string `json:"label"`   // such as "lessons 04–05"
	Setup    string `json:"setup"`
	OverTime bool   `json:"overTime"`

	Chinese *Description `json:"zh,omitempty"` // only if both languages were asked for
}

func (e Experiment) describe(language Language) Description {
	numbers := strings.TrimPrefix(strings.TrimPrefix(e.lessons.en, "lessons "), "lesson ")
	return Description{
		Name: e.name, Title: e.title.in(language), Lessons: numbers, Label: e.lessons.in(language),
		Setup: e.setup.in(language), OverTime: e.overTime,
	}
}
