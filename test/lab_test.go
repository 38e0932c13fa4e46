//go:build unix

package test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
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

// labFindings says, for each experiment, what its rows must show.
type labFindings map[string]func(r []lab.Result) map[string]bool

// labRuns is shared by the first tries. A later try holds it alone, because the other experiments may be what spoiled the first.
var labRuns sync.RWMutex

// check runs the experiments side by side, since they mostly wait.
// The figures are measurements, which a stall of the machine can spoil, so each experiment has three tries.
func (findings labFindings) check(t *testing.T, binary string, where config.Stores) {
	var names []string
	for name := range findings {
		names = append(names, name)
	}
	Together(len(names), func(i int) {
		t.Run(names[i], func(t *testing.T) {
			if names[i] == "eviction" {
				Need(t, "redis-server")
			}
			for try, turn := range []sync.Locker{labRuns.RLocker(), &labRuns, &labRuns} {
				var progress strings.Builder
				cmd := exec.CommandContext(t.Context(), binary, "lab", names[i], "--json")
				cmd.Env, cmd.Stderr = slices.Concat(os.Environ(), settings(t, where, "LC_ALL=zh_CN.UTF-8")), &progress
				turn.Lock()
				out, err := cmd.Output()
				turn.Unlock()
				if err != nil {
					t.Fatal(err, progress.String())
				}
				var rows []lab.Result
				Must(t, json.Unmarshal(out, &rows))
				if rows[0].Skipped != "" {
					t.Fatal(rows[0].Skipped)
				}
				Equal(t, "progress lines", strings.Count(progress.String(), "\n"), len(rows))
				found := findings[names[i]](rows)
				found["no errors"] = !slices.ContainsFunc(rows, func(r lab.Result) bool { return r.Errors > 0 })
				for _, r := range rows {
					Equal(t, r.Variant+": the peak of its chart", r.PeakQueriesPerSecond, 10*slices.Max(r.QueriesOverTime))
				}
				var missing []string
				for finding, holds := range found {
					if !holds {
						missing = append(missing, finding)
					}
				}
				if missing == nil {
					return
				}
				t.Logf("try %d did not find %q in %+v", try+1, missing, rows)
			}
			t.Fail()
		})
	})
}

const unforced = "unforced: stale writes of 100"

var expectedFindings = labFindings{
	"update-order": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"the usual designs go stale":   r[0].StaleReads+r[1].StaleReads+r[2].StaleReads+r[3].StaleReads == 40,
			"ours never does":              r[4].StaleReads+r[5].StaleReads == 0 && figure(r[4], unforced)+figure(r[5], unforced) == 0,
			"deleting last is safer":       figure(r[2], unforced) < figure(r[0], unforced),
			"a second delete helps":        figure(r[3], unforced) < figure(r[0], unforced),
			"the slow reader cannot store": strings.Contains(fmt.Sprint(r[5].Timeline), "SET is refused"),
			"no pause is measured":         r[3].P99Ms < 50 && r[4].P99Ms < 50,
		}
	},
	"write-patterns": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"only ours is never stale":   min(r[0].StaleReads, r[1].StaleReads, r[2].StaleReads) > 0 && r[3].StaleReads == 0,
			"double write wastes SETs":   figure(r[1], "wasted SETs") == 45 && figure(r[3], "wasted SETs") == 0,
			"write-behind saves queries": r[2].DBQueries*10 < r[3].DBQueries,
			"write-behind loses writes":  figure(r[2], "lost writes") == 10 && figure(r[3], "lost writes") == 0,
		}
	},
	"eviction": func(r []lab.Result) map[string]bool {
		conf, _ := os.ReadFile(Root(r[2].File))
		return map[string]bool{
			"noeviction refuses":         figure(r[0], "commands refused") > 100 && figure(r[2], "commands refused") == 0,
			"allkeys-lru loses hot keys": figure(r[1], "hot keys lost") > 5,
			"ours keeps them":            figure(r[2], "hot keys lost") == 0 && figure(r[2], "keys evicted") > 100,
			"ours is what we deploy":     strings.Contains(string(conf), "maxmemory-policy "+r[2].Variant),
		}
	},
	"penetration": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"no defence stops nothing":      r[0].DBQueries == 500 && r[3].DBQueries == 500,
			"null caching stops one id":     r[1].DBQueries == 1,
			"null caching fails random ids": r[4].DBQueries == 500 && figure(r[4], "Redis keys") == 500,
			"the filter alone stops both":   max(r[2].DBQueries, r[5].DBQueries) < 150 && figure(r[2], "Redis keys")+figure(r[5], "Redis keys") == 0,
		}
	},
	"breakdown": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"one rebuild":                  r[0].DBQueries > 5 && r[1].DBQueries == 1 && r[2].DBQueries == 1,
			"only the mutex waits":         r[2].P99Ms < r[1].P99Ms,
			"only logical expiry is stale": r[1].StaleReads == 0 && r[2].StaleReads > 0,
		}
	},
	"double-check": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"the double check saves queries": r[0].DBQueries > 20 && r[1].DBQueries == 1,
			"the conclusion has the figure":  strings.Contains(r[1].Conclusion, fmt.Sprintf("ran %d queries", r[0].DBQueries)),
		}
	},
	"avalanche": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"jitter lowers the peak": r[1].DBQueries > 80 && r[1].PeakQueriesPerSecond*3 < r[0].PeakQueriesPerSecond*2,
			"a warm-up is one query": r[2].DBQueries >= 100 && r[3].DBQueries == 1,
		}
	},
	"outage": func(r []lab.Result) map[string]bool {
		return map[string]bool{
			"the limit holds":         figure(r[0], "queries at once") > 16 && figure(r[1], "queries at once") <= 16,
			"the breaker saves waits": figure(r[0], "waited for Redis") == 240 && figure(r[1], "waited for Redis") < 180,
		}
	},
}

func TestLabFindings(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) { expectedFindings.check(t, binary(t), where) })
}

// The techniques that one build lacks do not bear on each other's figures.
func TestLabFiguresGetWorseWithoutTheirTechniques(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	worse := func(holds bool) map[string]bool { return map[string]bool{"the figure gets worse": holds} }

	labFindings{
		"update-order": func(r []lab.Result) map[string]bool { return worse(r[4].StaleReads == 10 && r[5].StaleReads == 0) },
		"penetration":  func(r []lab.Result) map[string]bool { return worse(r[1].DBQueries == 500) },
		"avalanche": func(r []lab.Result) map[string]bool {
			return worse(r[1].PeakQueriesPerSecond >= 500 && r[3].DBQueries >= 100)
		},
		"breakdown": func(r []lab.Result) map[string]bool { return worse(r[2].P99Ms > 150 && r[2].StaleReads == 0) },
		"outage":    func(r []lab.Result) map[string]bool { return worse(figure(r[1], "waited for Redis") == 240) },
	}.check(t, buildWithout(t,
		removal{file: "service/cache/mutex.go", old: "rebuildRead = model.LockingRead", replacement: "rebuildRead = model.PlainRead"},
		removal{file: "service/cache/null.go", old: `c.setIfLocked(ctx, id, []byte(""), c.jitter(c.NullTTL), lock)`, replacement: "false"},
		removal{file: "service/cache/jitter.go", old: "rand.N(ttl/10+1)", replacement: "0*rand.N(ttl)"},
		removal{file: "service/cache/warmup.go", old: "c.fillAroundWriters(ctx, batch)", replacement: "len(batch), error(nil)"},
		removal{file: "service/cache/logical.go", old: "case c.Strategy == Logical:", replacement: "case false:"},
		removal{file: "internal/redisconn/breaker.go", old: "counts.ConsecutiveFailures >= failuresToOpen", replacement: "false"},
	), where)

	labFindings{
		"update-order": func(r []lab.Result) map[string]bool { return worse(r[4].StaleReads == 0 && r[5].StaleReads == 10) },
		"penetration":  func(r []lab.Result) map[string]bool { return worse(r[2].DBQueries == 500 && r[5].DBQueries == 500) },
		"double-check": func(r []lab.Result) map[string]bool { return worse(r[1].DBQueries > 20) },
		"eviction":     func(r []lab.Result) map[string]bool { return worse(figure(r[2], "hot keys lost") > 5) },
		"outage":       func(r []lab.Result) map[string]bool { return worse(figure(r[1], "queries at once") > 16) },
	}.check(t, buildWithout(t,
		removal{file: "service/cache/lock.go", old: `if redis.call("GET", lock) ~= token then return 0 end`},
		removal{file: "service/cache/bloom.go", old: "if group.without(BloomFilter) {", replacement: "if true {"},
		removal{file: "service/cache/mutex.go", old: "if !c.without(DoubleCheck) {", replacement: "if false {"},
		removal{file: "service/cache/entry.go", old: "encodeHot(entry), noTTL", replacement: "encodeHot(entry), c.TTL"},
		removal{file: "service/limit/limit.go", old: "limit != nil; limit", replacement: "false; limit"},
	), where)

	labFindings{
		"breakdown":      func(r []lab.Result) map[string]bool { return worse(r[1].DBQueries > 5) },
		"write-patterns": func(r []lab.Result) map[string]bool { return worse(r[3].StaleReads > 0) },
	}.check(t, buildWithout(t,
		removal{file: "service/cache/mutex.go", old: "return Answer{}, errLockTaken", replacement: "return c.readDatabase(ctx, id)"},
		removal{file: "service/cache/update.go", old: "old, _, err = c.deleteEntry(ctx, id)"},
	), where)
}

func TestLabLeavesNothingBehind(t *testing.T) {
	t.Parallel()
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
	s.a.call(400, "POST", "/admin/lab/breakdown?lang=fr", admin, "")
	s.a.call(200, "POST", "/admin/lab/breakdown?lang=both", admin, "")
	s.redis.ConfigResetStat(t.Context())
	Equal(t, "eviction's rows", s.a.call(200, "POST", "/admin/lab/eviction", admin, "").text("data.#"), "3")
	Equal(t, "our Redis got CONFIG SET", strings.Contains(s.redis.Info(t.Context(), "commandstats").Val(), "config|set"), false)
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
	Eventually(t, 20*time.Second, "the run is under way", func() bool { return underWay() == nil })
	s.a.call(429, "POST", "/admin/lab/outage", admin, "")
	Equal(t, "exit code", s.a.Stop(syscall.SIGTERM), 0)
	Equal(t, "after the server stopped", state(), before)
}

func TestLabCommandSpeaksBothLanguages(t *testing.T) {
	t.Parallel()
	cases := []struct {
		locale     string
		args, want []string
	}{
		{locale: "C", args: []string{"write-patterns"}, want: []string{"<- STALE", "service/cache/update.go", "Conclusion: A TTL alone gave 5"}},
		{locale: "zh_CN.UTF-8", args: []string{"Double_Check"}, want: []string{"\n方案                数据库查询次数", "\n加锁，做二次检查    ", "结论："}},
		{locale: "zh_CN.UTF-8", args: []string{"eviction", "--lang", "EN"}, want: []string{"not run  This experiment needs the program redis-server"}},
		{locale: "C", args: []string{"eviction", "--json", "--lang=zh-CN"}, want: []string{`"skipped": "这个实验需要`}},
	}
	Together(len(cases), func(i int) {
		env := settings(t, config.Stores{}, "LC_ALL="+cases[i].locale, "PATH="+t.TempDir()) // This PATH has no redis-server.
		stdout, stderr, err := command(t, env, append([]string{"lab"}, cases[i].args...)...)
		for _, want := range cases[i].want {
			if err != nil || !strings.Contains(stdout, want) {
				t.Errorf("lab %v does not print %q: %v %s %s", cases[i].args, want, err, stdout, stderr)
			}
		}
	})
	_, stderr, _ := command(t, settings(t, config.Stores{}), "lab", "--lang", "fr")
	Equal(t, "an unknown language", strings.TrimSpace(stderr), "shopreview: lang must be en or zh")
}
