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

const us, bare, course = "shopreview", "bare Gin", "the course's design"

// Rounds are the settings of a comparison.
type Rounds struct {
	Count   int `name:"rounds" default:"10" help:"Runs of each contender on each workload."`
	Seconds int `default:"1" help:"Length of a run."`
}

type peers struct {
	Rounds     `embed:""`
	Shops      int      `default:"100000" help:"Shops in the database."`
	Contenders []string `default:"shopreview,bare Gin,the course's design,go-zero,go-redis/cache,client-side cache"`
	Workloads  []string `default:"hot,Zipf,uniform,absent"`
}

type contender struct {
	name string
	*servers.Process
	runs      map[string][]measured // by workload
	megabytes float64               // the most after any run
}

// start gives a contender a Redis of its own.
func (r *rig) start(name string) (*contender, error) {
	env, err := r.newRedis()
	if err != nil {
		return nil, err
	}
	return r.startOn(env, name)
}

func (r *rig) startOn(env []string, name string) (*contender, error) {
	program := r.path("peer")
	if name == us {
		program = r.path("shopreview")
	}
	process, err := r.keep(servers.App(program, append(env, "PEER="+name)...))
	return &contender{name: name, Process: process, runs: map[string][]measured{}}, err
}

// compare gives the contenders turns within each round, so that a slow minute of the machine hits them all.
func (s Rounds) compare(all []*contender, workloads []string, measure func(c *contender, workload string) (measured, error)) error {
	for round := range s.Count {
		for _, workload := range workloads {
			log.Printf("round %d of %d: %s", round+1, s.Count, workload)
			for turn := range all {
				c := all[(turn+round)%len(all)]
				m, err := measure(c, workload)
				if err != nil {
					output := c.Output()
					return fmt.Errorf("%s, %s: %w\nThe end of its output:\n%s", c.name, workload, err, output[max(0, len(output)-1000):])
				}
				size, _ := megabytes(c.Process)
				c.runs[workload], c.megabytes = append(c.runs[workload], m), max(c.megabytes, size)
			}
		}
	}
	report(all, workloads)
	return nil
}

func (p peers) Run(r *rig) error {
	if err := r.seed(p.Shops, 1, 1); err != nil {
		return err
	}
	var all []*contender
	for _, name := range p.Contenders {
		c, err := r.start(name)
		if err == nil && name != bare {
			err = p.warm(r, c)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, c)
	}
	return p.compare(all, p.Workloads, func(c *contender, workload string) (measured, error) { return p.measure(r, c, workload) })
}

// warm reads every shop twice: once to fill Redis, and once to fill the local tier.
func (p peers) warm(r *rig, c *contender) error {
	log.Printf("warming %s", c.name)
	const workers = 16
	var reads errgroup.Group
	for worker := range workers {
		reads.Go(func() (err error) {
			for i := worker; i < 2*p.Shops && err == nil; i += workers {
				_, _, err = r.request("GET", fmt.Sprint(c.Addr, "/shop/", 1+i%p.Shops), "", "")
			}
			return err
		})
	}
	return reads.Wait()
}

// draw returns fresh ids, and enough of them that no run comes round to an absent one twice.
func draw(workload string, shops, seconds int) (ids []uint64, requests []request) {
	cumulative, total := make([]float64, shops), 0.0
	for rank := range cumulative {
		total += math.Pow(float64(rank+1), -0.99)
		cumulative[rank] = total
	}
	for range 100_000 * seconds {
		id := uint64(1)
		switch workload {
		case "Zipf":
			rank, _ := slices.BinarySearch(cumulative, rand.Float64()*total)
			id += uint64(rank)
		case "uniform":
			id += rand.Uint64N(uint64(shops))
		case "absent":
			id = 1e9 + rand.Uint64N(1e12)
		}
		ids, requests = append(ids, id), append(requests, request{method: "GET", path: fmt.Sprint("/shop/", id)})
	}
	return ids, requests
}

// measure checks every status during the run, and a sample of the bodies against the database after it.
func (p peers) measure(r *rig, c *contender, workload string) (measured, error) {
	ids, requests := draw(workload, p.Shops, p.Seconds)
	m, err := r.load(c.Addr, requests, p.Seconds)
	if err == nil {
		err = m.expect(workload == "absent" && c.name != bare)
	}
	if err != nil {
		return m, err
	}
	for _, id := range ids[:100] {
		if c.name == bare {
			id = 1
		}
		want, address := 200, ""
		if err := r.db.QueryRow("SELECT address FROM tb_shop WHERE id = ?", id).Scan(&address); errors.Is(err, sql.ErrNoRows) {
			want = 404
		} else if err != nil {
			return m, err
		}
		status, body, err := r.request("GET", fmt.Sprint(c.Addr, "/shop/", id), "", "")
		if err != nil || status != want || gjson.Get(body, "data.address").Str != address {
			return m, errors.Join(err, fmt.Errorf("shop %d: got %d %s", id, status, body))
		}
	}
	return m, nil
}
