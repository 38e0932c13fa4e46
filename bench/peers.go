package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"shopreview/test/servers"
)

type peers struct {
	Shops   int `default:"100000" help:"Shops in the database."`
	Rounds  int `default:"9" help:"Runs of each contender on each workload."`
	Seconds int `default:"2" help:"Length of a run."`
}

const us, bare = "shopreview", "bare Gin"

var (
	contenders = []string{us, bare, "bare Gin + GET", "the course's design", "go-zero", "go-redis/cache"}
	workloads  = []string{"hot", "Zipf", "uniform", "absent"}
)

type contender struct {
	name string
	*servers.Process
	runs      map[string][]measured // by workload
	megabytes float64               // the most after any run
}

// Run gives the contenders turns within each round, so that a slow minute of the machine hits them all.
func (p peers) Run(r *rig) error {
	var all []*contender
	for _, name := range contenders {
		c, err := p.start(r, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, c)
	}
	for round := range p.Rounds {
		for _, workload := range workloads {
			log.Printf("round %d of %d: %s", round+1, p.Rounds, workload)
			ids := p.draw(workload)
			for turn := range all {
				c := all[(turn+round)%len(all)]
				if err := p.measure(r, c, workload, ids); err != nil {
					return fmt.Errorf("%s, %s: %w", c.name, workload, err)
				}
			}
		}
	}
	report(all)
	return nil
}

// start gives a contender a Redis of its own, and fills it by reading every shop.
func (p peers) start(r *rig, name string) (*contender, error) {
	env, err := r.newRedis()
	if err != nil {
		return nil, err
	}
	program := r.path("peer")
	if name == us {
		program = r.path("shopreview")
		if err := r.run(env, program, "seed", "--shops", fmt.Sprint(p.Shops)); err != nil {
			return nil, err
		}
	}
	process, err := r.keep(servers.App(program, append(env, "PEER="+name)...))
	if err != nil {
		return nil, err
	}
	log.Printf("filling the cache of %s", name)
	const workers = 16
	var reads errgroup.Group
	for worker := range workers {
		reads.Go(func() (err error) {
			for id := worker + 1; id <= p.Shops && err == nil; id += workers {
				_, _, err = r.request("GET", fmt.Sprint(process.Addr, "/shop/", id), "", "")
			}
			return err
		})
	}
	return &contender{name: name, Process: process, runs: map[string][]measured{}}, reads.Wait()
}

// draw returns fresh ids, and enough of them that no run comes round to an absent one twice.
func (p peers) draw(workload string) []uint64 {
	ids := make([]uint64, 150_000*p.Seconds)
	cumulative, total := make([]float64, p.Shops), 0.0
	for rank := range cumulative {
		total += math.Pow(float64(rank+1), -0.99)
		cumulative[rank] = total
	}
	for i := range ids {
		switch workload {
		case "hot":
			ids[i] = 1
		case "Zipf":
			rank, _ := slices.BinarySearch(cumulative, rand.Float64()*total)
			ids[i] = uint64(rank + 1)
		case "uniform":
			ids[i] = 1 + rand.Uint64N(uint64(p.Shops))
		case "absent":
			ids[i] = 1e9 + rand.Uint64N(1e12)
		}
	}
	return ids
}

// measure checks every status during the run, and a sample of the bodies against the database after it.
func (p peers) measure(r *rig, c *contender, workload string, ids []uint64) error {
	m, err := r.load(c.Addr, ids, p.Seconds)
	if err != nil {
		return err
	}
	wantFailed := 0
	if workload == "absent" && c.name != bare {
		wantFailed = m.requests
	}
	if m.broken > 0 || m.failed != wantFailed {
		return fmt.Errorf("of %d requests, %d failed and %d got no answer", m.requests, m.failed, m.broken)
	}
	for _, id := range ids[:100] {
		if c.name == bare {
			id = 1
		}
		want, address := 200, ""
		if err := r.db.QueryRow("SELECT address FROM tb_shop WHERE id = ?", id).Scan(&address); errors.Is(err, sql.ErrNoRows) {
			want = 404
		}
		status, body, err := r.request("GET", fmt.Sprint(c.Addr, "/shop/", id), "", "")
		if err != nil || status != want || gjson.Get(body, "data.address").Str != address {
			return errors.Join(err, fmt.Errorf("shop %d: got %d %s", id, status, body))
		}
	}
	size, err := megabytes(c.Process)
	c.runs[workload], c.megabytes = append(c.runs[workload], m), max(c.megabytes, size)
	return err
}

func report(all []*contender) {
	table := func(title, format string, of []*contender, figure func(theirs, ours measured) float64) {
		printHead(title, append([]string{""}, workloads...)...)
		for _, c := range of {
			cells := []string{c.name}
			for _, workload := range workloads {
				var figures []float64
				for round, m := range c.runs[workload] {
					figures = append(figures, figure(m, all[0].runs[workload][round]))
				}
				cells = append(cells, fmt.Sprintf(format, median(figures)))
			}
			printRow(cells...)
		}
	}
	table("Thousands of requests a second:", "%.1f", all, func(m, _ measured) float64 { return m.perSecond / 1000 })
	table("Our rate over theirs, within a round:", "%.2f×", all[1:], func(m, ours measured) float64 { return ours.perSecond / m.perSecond })
	table("p99, in milliseconds:", "%.1f", all, func(m, _ measured) float64 { return m.p99Ms })
	printHead("Resident memory:", "", "MB")
	for _, c := range all {
		printRow(c.name, fmt.Sprintf("%.0f", c.megabytes))
	}
}
