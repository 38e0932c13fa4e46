package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

type lists struct {
	Rounds `embed:""`
	Rows   int `default:"100000" help:"Shops, users and reviews in the database."`
}

var listPaths = map[string]string{
	"shops of a type": "/shop/of/type?typeId=1&current=1",
	"nearby":          "/shop/of/type?typeId=1&current=1&x=120.149993&y=30.334229",
	"hot reviews":     "/blog/hot?current=1",
	"… for the pages": "/api/blog/hot?current=1",
}

// Run checks that both contenders return the same rows. The course's design answers a nearby search with the plain list.
func (l lists) Run(r *rig) error {
	if err := r.seed(l.Rows, l.Rows, l.Rows); err != nil {
		return err
	}
	ours, err := r.start(us)
	theirs, theirErr := r.start(course)
	if err = errors.Join(err, theirErr); err != nil {
		return err
	}
	workloads := []string{"shops of a type", "nearby", "hot reviews", "… for the pages"}
	return l.compare([]*contender{ours, theirs}, workloads, func(c *contender, workload string) (measured, error) {
		path := listPaths[workload]
		_, got, _ := r.request("GET", c.Addr+path, "", "")
		_, want, _ := r.request("GET", theirs.Addr+path, "", "")
		if names := gjson.Get(got, "data.#.name"); len(names.Array()) == 0 || workload != "nearby" && names.Raw != gjson.Get(want, "data.#.name").Raw {
			return measured{}, fmt.Errorf("got %s, want %s", got, want)
		}
		m, err := r.load(c.Addr, []request{{method: "GET", path: path}}, l.Seconds)
		return m, cmp.Or(err, m.expect(false))
	})
}
