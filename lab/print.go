package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Command is the command line of "shopreview lab".
type Command struct {
	Experiment string `arg:"" optional:"" help:"One of ${experiments}. Without it, all."`
	JSON       bool   `help:"Print a JSON array with a row per variant."`
}

// Print runs one experiment, or all if name is empty, and writes tables or JSON to out.
func (l *Lab) Print(ctx context.Context, command Command, out, progress io.Writer) error {
	name, asJSON := command.Experiment, command.JSON
	experiments := Experiments()
	if name != "" {
		only, err := find(name)
		if err != nil {
			return err
		}
		experiments = []Experiment{only}
	}
	var all []Result
	for i, experiment := range experiments {
		results, err := l.run(ctx, experiment, func(variant string) {
			fmt.Fprintf(progress, "[%d/%d] %s: %s\n", i+1, len(experiments), experiment.Name, variant)
		})
		if ctx.Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			return err
		}
		if all = append(all, results...); !asJSON {
			printTable(out, experiment, results)
		}
	}
	if !asJSON {
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}

func printTable(out io.Writer, experiment Experiment, results []Result) {
	fmt.Fprintf(out, "\n== %s (lessons %s)\n%s\n\n", experiment.Title, experiment.Lessons, experiment.Setup)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "variant\tqueries\tpeak/s\tstale\tp99 ms\terrors\t")
	for _, figure := range results[0].Figures {
		fmt.Fprintf(table, "%s\t", figure.Name)
	}
	fmt.Fprintln(table, "cure")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%.1f\t%d\t", r.Variant, r.DBQueries, r.PeakQueriesPerSecond, r.StaleReads, r.P99Ms, r.Errors)
		for _, figure := range r.Figures {
			fmt.Fprintf(table, "%g\t", figure.Value)
		}
		fmt.Fprintln(table, r.File)
	}
	_ = table.Flush()

	for _, r := range results {
		if len(r.Timeline) > 0 {
			printTimeline(out, r)
		} else if experiment.Name == "avalanche" {
			fmt.Fprintf(out, "\n%s, queries per 100 ms: %v", r.Variant, r.QueriesOverTime)
		}
	}
	fmt.Fprint(out, "\n\n")
}

// printTimeline gives each actor a column.
func printTimeline(out io.Writer, r Result) {
	fmt.Fprintf(out, "\n%s:\n", r.Variant)
	var actors []string
	for i, step := range r.Timeline {
		if !slices.Contains(actors, step.Actor) {
			actors = append(actors, step.Actor)
		}
		if step.Stale {
			step.Action += "  <- STALE"
		}
		fmt.Fprintf(out, "  %2d. %s%s: %s\n", i+1, strings.Repeat(" ", 24*slices.Index(actors, step.Actor)), step.Actor, step.Action)
	}
}
