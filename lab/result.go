package lab

import "slices"

// Result is what one variant measured, in one language.
type Result struct {
	Experiment           string  `json:"experiment"`
	Variant              string  `json:"variant"`
	Cured                bool    `json:"cured"`
	DBQueries            int     `json:"dbQueries"`
	PeakQueriesPerSecond int     `json:"peakQueriesPerSecond"` // ten times the largest of QueriesOverTime
	StaleReads           int     `json:"staleReads"`           // older than a write that was done before they began
	Errors               int     `json:"errors"`
	P99Ms                float64 `json:"p99Ms"` // of reads

	File            string   `json:"file,omitempty"`    // that holds the cure
	Figures         []Figure `json:"figures,omitempty"` // those that matter to this experiment
	Timeline        []Step   `json:"timeline,omitempty"`
	QueriesOverTime []int    `json:"queriesOverTime"`      // per tenth of a second
	Conclusion      string   `json:"conclusion,omitempty"` // of the whole experiment, in its last row
	Skipped         string   `json:"skipped,omitempty"`    // why the experiment cannot run here; it then has only this row

	Chinese *Result `json:"zh,omitempty"` // only if both languages were asked for
}

// Figure is one measurement.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Step is one event of a race.
type Step struct {
	Actor  string `json:"actor"`
	Action string `json:"action"`
	Stale  bool   `json:"stale,omitempty"`
}

// outcome is what one variant measured, in both languages.
type outcome struct {
	variant  variant
	figures  figures
	timeline []step
	overTime []int
	skipped  text
}

type step struct {
	actor, action text
	stale         bool
}

// report is one run of an experiment.
type report struct {
	Experiment
	outcomes []outcome
}

var (
	notRun     = text{en: "not run", zh: "未运行"}
	someFailed = text{en: "Some requests failed, so these figures may be off.", zh: "有请求失败，这些数字可能不准。"}
)

func (r report) in(language Language) (results []Result) {
	if why := r.outcomes[len(r.outcomes)-1].skipped; why != (text{}) {
		return []Result{{Experiment: r.name, Variant: notRun.in(language), Skipped: why.in(language), QueriesOverTime: []int{}}}
	}
	var measured []figures
	for _, o := range r.outcomes {
		measured = append(measured, o.figures)
	}
	shown, conclusion := r.figures, r.conclude(measured)
	if !slices.Contains(shown, failures) && slices.ContainsFunc(measured, func(f figures) bool { return f[failures] > 0 }) {
		shown, conclusion = append(slices.Clone(shown), failures), conclusion.then(someFailed)
	}
	for _, o := range r.outcomes {
		results = append(results, o.result(r.name, shown, language))
	}
	results[len(results)-1].Conclusion = conclusion.in(language)
	return results
}

// inBoth is for the page, which can switch its language without running the experiment again.
func (r report) inBoth() []Result {
	results, chinese := r.in(English), r.in(Chinese)
	for i := range results {
		results[i].Chinese = &chinese[i]
	}
	return results
}

func (o outcome) result(experiment string, shown []text, language Language) Result {
	r := Result{
		Experiment: experiment, Variant: o.variant.name.in(language), Cured: o.variant.cure != "", File: o.variant.cure,
		DBQueries: int(o.figures[queries]), PeakQueriesPerSecond: int(o.figures[peak]), StaleReads: int(o.figures[staleReads]),
		Errors: int(o.figures[failures]), P99Ms: o.figures[p99], QueriesOverTime: o.overTime,
	}
	for _, name := range shown {
		r.Figures = append(r.Figures, Figure{Name: name.in(language), Value: o.figures[name]})
	}
	for _, s := range o.timeline {
		r.Timeline = append(r.Timeline, Step{Actor: s.actor.in(language), Action: s.action.in(language), Stale: s.stale})
	}
	return r
}
