//go:build unix

package test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"shopreview/internal/config"
	"shopreview/lab"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

func figure(r lab.Result, name string) float64 {
	return r.Figures[slices.IndexFunc(r.Figures, func(f lab.Figure) bool { return f.Name == name })].Value
}

func TestLabFindings(t *testing.T) {
	Each(t, func(t *testing.T, where config.Stores) {
		stdout, progress, err := command(t, settings(t, where), "lab", "--json")
		if err != nil {
			t.Fatal(err, progress)
		}
		var rows []lab.Result
		Must(t, json.Unmarshal([]byte(stdout), &rows))
		Equal(t, "progress lines", strings.Count(progress, "\n"), len(rows))
		of := map[string][]lab.Result{}
		for _, r := range rows {
			of[r.Experiment] = append(of[r.Experiment], r)
			Equal(t, r.Variant+" errors", r.Errors, 0)
			Equal(t, r.Variant+" is stale", r.StaleReads > 0,
				r.Variant == "logical expiry" || !r.Cured && (r.Experiment == "update-order" || r.Experiment == "write-patterns"))
		}
		order, writes, absent, hot := of["update-order"], of["write-patterns"], of["penetration"], of["breakdown"]
		check, avalanche, outage := of["double-check"], of["avalanche"], of["outage"]
		for finding, holds := range map[string]bool{
			"a broken order ends stale":       order[1].Timeline[len(order[1].Timeline)-1].Stale,
			"the slow reader cannot store":    strings.Contains(fmt.Sprint(order[4].Timeline), "store refused"),
			"double write wastes writes":      figure(writes[1], "wasted SETs") == 45 && figure(writes[3], "wasted SETs") == 0,
			"write-behind saves queries":      writes[2].DBQueries*10 < writes[3].DBQueries,
			"write-behind loses writes":       figure(writes[2], "lost writes") == 10 && figure(writes[3], "lost writes") == 0,
			"null caching stops one id":       absent[0].DBQueries == 500 && absent[1].DBQueries == 1,
			"null caching fails random ids":   absent[4].DBQueries == 500 && figure(absent[4], "Redis keys") == 500,
			"the filter stops random ids":     absent[5].DBQueries < 100 && figure(absent[5], "Redis keys") < 25,
			"one rebuild":                     hot[0].DBQueries > 30 && hot[1].DBQueries == 1 && hot[2].DBQueries == 1,
			"only the mutex waits":            hot[2].P99Ms < hot[1].P99Ms,
			"the second look saves queries":   check[0].DBQueries > 20 && check[1].DBQueries == 1,
			"jitter lowers the peak":          avalanche[1].DBQueries == 100 && avalanche[1].PeakQueriesPerSecond*3 < avalanche[0].PeakQueriesPerSecond*2,
			"a warm-up is one query":          avalanche[2].DBQueries >= 100 && avalanche[3].DBQueries == 1,
			"the cap holds":                   figure(outage[0], "queries at once") > 32 && figure(outage[1], "queries at once") <= 16,
			"the breaker shortens the outage": outage[1].P99Ms < outage[0].P99Ms,
		} {
			if !holds {
				t.Errorf("not found: %s\n%+v", finding, rows)
			}
		}
	})
}

func TestLabLeavesNothingBehind(t *testing.T) {
	where, _ := realStores(t)
	s := newStack(t, where)
	s.a.name(1)
	db, err := sql.Open("mysql", where.MySQLDSN)
	Must(t, err)
	defer db.Close()
	state := func() (tables string) {
		Must(t, db.QueryRow("SELECT GROUP_CONCAT(table_name) FROM information_schema.tables WHERE table_schema = DATABASE()").Scan(&tables))
		return fmt.Sprint(tables, slices.Sorted(slices.Values(s.redis.Keys(t.Context(), "*").Val())), fingerprint(t, where.MySQLDSN, "tb_shop", "tb_user"))
	}
	before := state()

	s.byHand("CREATE TABLE shopreview_lab_1_killed (id int)")
	s.redis.Set(t.Context(), "cache:lab_1_killed:0:1", "1", 0)
	s.a.call(401, "POST", "/admin/lab/breakdown", "", "")
	s.a.call(400, "POST", "/admin/lab/nothing", admin, "")
	s.a.call(200, "POST", "/admin/lab/breakdown", admin, "")
	Equal(t, "after a run", state(), before)

	underWay := func() error {
		if len(s.redis.Keys(t.Context(), "cache:lab_*").Val()) == 0 {
			return fmt.Errorf("no keys yet")
		}
		return nil
	}
	run, err := servers.Start("", underWay, settings(t, where), binary(t), "lab", "avalanche")
	Must(t, err)
	Equal(t, "exit code", run.Stop(syscall.SIGINT), 1)
	Equal(t, "after Ctrl-C", state(), before)

	go s.a.send("POST", "/admin/lab/avalanche", admin, "")
	Eventually(t, 5*time.Second, "the run is under way", func() bool { return underWay() == nil })
	s.a.call(429, "POST", "/admin/lab/outage", admin, "")
	Equal(t, "exit code", s.a.Stop(syscall.SIGTERM), 0)
	Equal(t, "after the server stopped", state(), before)
}

func TestLabPrintsATableAndTimelines(t *testing.T) {
	stdout, _, err := command(t, settings(t, config.Stores{}), "lab", "update-order")
	Must(t, err)
	Equal(t, "stale endings", strings.Count(stdout, "<- STALE"), 3)
	Equal(t, "names the cure", strings.Contains(stdout, "service/cache/mutex.go"), true)
}
