package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

type sale struct {
	Rounds `embed:""`
	Buyers int `default:"100000" help:"Users with a token. A run must not get through all of them."`
}

// Run sells a new voucher in each run. The course's design shares our Redis, and so our sessions, under keys of its own.
func (s sale) Run(r *rig) error {
	env, err := r.newRedis()
	if err != nil {
		return err
	}
	ours, err := r.startOn(env, us)
	if err != nil {
		return err
	}
	_, text, err := r.request("POST", fmt.Sprint(ours.Addr, "/admin/tokens?count=", s.Buyers), admin, "")
	tokens := strings.Fields(text)
	if err != nil || len(tokens) != s.Buyers {
		return errors.Join(err, fmt.Errorf("no tokens: %.200s", text))
	}
	theirs, err := r.startOn(env, course)
	if err != nil {
		return err
	}
	defer func() {
		best := 0.0
		for _, m := range theirs.runs["orders stored"] {
			best = max(best, m.perSecond)
		}
		fmt.Printf("\nIn its best round, the course's design stored %.0f orders a second.\n", best)
	}()
	return s.compare([]*contender{ours, theirs}, []string{"orders stored", "sold-out refusals"}, func(c *contender, workload string) (measured, error) {
		stock := map[string]int{"orders stored": s.Buyers}[workload]
		_, body, _ := r.request("POST", ours.Addr+"/voucher/seckill", admin, fmt.Sprintf(
			`{"shopId":1,"title":"t","payValue":1,"actualValue":2,"stock":%d,"beginTime":"2020-01-01T00:00:00","endTime":"2037-01-01T00:00:00"}`, stock))
		voucher := gjson.Get(body, "data").Raw
		if c == theirs {
			_, _, _ = r.request("POST", fmt.Sprint(c.Addr, "/open/", voucher, "?stock=", stock), "", "")
			defer func() { _, _, _ = r.request("POST", c.Addr+"/abandon", "", "") }()
		}
		var purchases []request
		for _, token := range tokens {
			purchases = append(purchases, request{method: "POST", path: "/voucher-order/seckill/" + voucher, token: token})
		}
		m, err := r.load(c.Addr, purchases, s.Seconds)
		if err = cmp.Or(err, m.expect(stock == 0)); err != nil || stock == 0 {
			return m, err
		}
		stored := r.orders(voucher)
		if c == ours && stored < m.requests {
			return m, fmt.Errorf("%d buyers got an id, and %d orders are stored", m.requests, stored)
		} else if c == theirs { // Its consumer is still at work, and it is quickest now that it has the machine to itself.
			began := time.Now()
			time.Sleep(time.Second)
			m.perSecond = max(float64(stored)/float64(s.Seconds), float64(r.orders(voucher)-stored)/time.Since(began).Seconds())
		}
		return m, nil
	})
}

func (r *rig) orders(voucher string) (n int) {
	_ = r.db.QueryRow("SELECT COUNT(*) FROM tb_voucher_order WHERE voucher_id = ?", voucher).Scan(&n) // A failure counts as none.
	return n
}
