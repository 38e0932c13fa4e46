package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// Command is the command line of "shopreview lab".
type Command struct {
	Experiment string `arg:"" optional:"" help:"One of ${experiments}. Without it, all."`
	JSON       bool   `help:"Print a JSON array with a row per variant."`
	Lang       string `placeholder:"en|zh" help:"English or Chinese (中文). Without it, tables follow your locale, and JSON is in English."`
}

var (
	variantHeading = text{en: "variant", zh: "方案"}
	cureHeading    = text{en: "cure", zh: "代码位置"}
	staleMark      = text{en: "  <- STALE", zh: "  <- 旧值"}
	chartHeading   = text{en: "Queries a second, in each tenth of a second:", zh: "每 0.1 秒内的查询速率（次/秒）："}
	concluding     = text{en: "Conclusion: ", zh: "结论："}
	interrupted    = text{en: "interrupted", zh: "已中断"}
)

// Print runs one experiment, or all if the command names none, and writes tables or JSON to out.
func (l *Lab) Print(ctx context.Context, command Command, out, progress io.Writer) error {
	language, err := parseLanguage(command.Lang)
	if err != nil {
		return err
	}
	if command.Lang == "" && !command.JSON {
		language = localeLanguage()
	}
	chosen := experiments()
	if command.Experiment != "" {
		only, err := find(command.Experiment)
		if err != nil {
			return err
		}
		chosen = []Experiment{only}
	}
	var all []Result
	for i, experiment := range chosen {
		measured, err := l.run(ctx, experiment, func(v variant) {
			fmt.Fprintf(progress, "[%d/%d] %s: %s\n", i+1, len(chosen), experiment.name, v.name.in(language))
		})
		if ctx.Err() != nil {
			return errors.New(interrupted.in(language))
		} else if err != nil {
			return err
		}
		results := measured.in(language)
		if all = append(all, results...); !command.JSON {
			printExperiment(out, experiment.describe(language), results, language)
		}
	}
	if !command.JSON {
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}

func printExperiment(out io.Writer, about Description, results []Result, language Language) {
	fmt.Fprintf(out, "\n== %s (%s)\n%s\n\n", about.Title, about.Label, about.Setup)
	last := results[len(results)-1]
	if last.Skipped != "" {
		printColumns(out, [][]string{{last.Variant, last.Skipped}})
		fmt.Fprintln(out)
		return
	}
	heading := []string{variantHeading.in(language)}
	for _, figure := range last.Figures {
		heading = append(heading, figure.Name)
	}
	table, chart := [][]string{append(heading, cureHeading.in(language))}, [][]string{}
	for _, r := range results {
		cells, rates := []string{r.Variant}, []string{r.Variant}
		for _, figure := range r.Figures {
			cells = append(cells, strconv.FormatFloat(figure.Value, 'f', -1, 64))
		}
		for _, n := range r.QueriesOverTime {
			rates = append(rates, strconv.Itoa(n*tenthsPerSecond))
		}
		table, chart = append(table, append(cells, r.File)), append(chart, rates)
	}
	printColumns(out, table)
	if about.OverTime {
		fmt.Fprintf(out, "\n%s\n", chartHeading.in(language))
		printColumns(out, chart)
	}
	for _, r := range results {
		if len(r.Timeline) > 0 {
			printTimeline(out, r, language)
		}
	}
	fmt.Fprintf(out, "\n%s%s\n\n", concluding.in(language), last.Conclusion)
}

// printTimeline gives each actor a column.
func printTimeline(out io.Writer, r Result, language Language) {
	fmt.Fprintf(out, "\n%s:\n", r.Variant)
	var actors []string
	for i, step := range r.Timeline {
		if !slices.Contains(actors, step.Actor) {
			actors = append(actors, step.Actor)
		}
		if step.Stale {
			step.Action += staleMark.in(language)
		}
		fmt.Fprintf(out, "  %2d. %s%s: %s\n", i+1, strings.Repeat(" ", 24*slices.Index(actors, step.Actor)), step.Actor, step.Action)
	}
}

// printColumns lines cells up. text/tabwriter cannot, because a Chinese character is two columns wide.
func printColumns(out io.Writer, rows [][]string) {
	widest := map[int]int{}
	for _, cells := range rows {
		for i, cell := range cells {
			widest[i] = max(widest[i], columnsOf(cell))
		}
	}
	for _, cells := range rows {
		line := ""
		for i, cell := range cells {
			line += cell + strings.Repeat(" ", widest[i]-columnsOf(cell)+2)
		}
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
}

func columnsOf(cell string) (columns int) {
	for _, r := range cell {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}
