package main

import (
	"fmt"
	"math"
)

// report prints the tables of a comparison. The first contender is ours.
func report(all []*contender, workloads []string) {
	table := func(title string, of []*contender, cell func(theirs, ours []measured) string) {
		printHead(title, append([]string{""}, workloads...)...)
		for _, c := range of {
			cells := []string{c.name}
			for _, workload := range workloads {
				cells = append(cells, cell(c.runs[workload], all[0].runs[workload]))
			}
			printRow(cells...)
		}
	}
	table("Thousands a second:", all, func(runs, _ []measured) string { return fmt.Sprintf("%.2f", meanRate(runs)/1000) })
	table("Our rate over theirs:", all[1:], ratio)
	table("p99, in milliseconds:", all, func(runs, _ []measured) string { return fmt.Sprintf("%.1f", medianP99(runs)) })
	printHead("Resident memory:", "", "MB")
	for _, c := range all {
		printRow(c.name, fmt.Sprintf("%.0f", c.megabytes))
	}
}

// meanRate is a mean, because a median would leave out the runs in which the garbage collector works.
func meanRate(runs []measured) (mean float64) {
	for _, m := range runs {
		mean += m.perSecond / float64(len(runs))
	}
	return mean
}

// ratio divides our mean rate by theirs. It adds the standard error, which comes from how much the rounds disagree.
func ratio(theirs, ours []measured) string {
	times, squares, rounds := meanRate(ours)/meanRate(theirs), 0.0, float64(len(ours))
	if rounds == 1 {
		return fmt.Sprintf("%.2f", times)
	}
	for round := range ours {
		deviation := ours[round].perSecond - times*theirs[round].perSecond
		squares += deviation * deviation
	}
	return fmt.Sprintf("%.2f ± %.2f", times, math.Sqrt(squares/(rounds-1)/rounds)/meanRate(theirs))
}

func medianP99(runs []measured) float64 {
	var all []float64
	for _, m := range runs {
		all = append(all, m.p99Ms)
	}
	return median(all)
}
