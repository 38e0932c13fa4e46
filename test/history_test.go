//go:build unix

package test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "shopreview/test/testenv"
)

var (
	historyReads = flag.Int64("history.reads", 0, "repeat the faults until each strategy has checked this many reads")
	historySeed  = flag.Uint64("history.seed", 1, "seed of the history test's choices")
)

// Shops 1 to 3 each have two writers that never rest. Shops 4 and 5 are read far more often than they are written,
// so their local copies live on leases. Shop 6 is written only while Redis holds a snapshot.
const busyShops, writtenShops, quietShop = 3, 5, 6

// Each writer counts upwards in a column of its own, from above any seeded value.
var columns = [2]string{"sold", "comments"}

const firstCount = 100_000

// history checks every read against the writes that were acknowledged before it began.
type history struct {
	replicas     [2]app
	sent, acked  [quietShop + 1][len(columns)]atomic.Int64
	reads, stale atomic.Int64
	writes       atomic.Int64
	refused      atomic.Int64 // a 503, or a killed replica
	wrong        atomic.Int64 // any other status, or a value that nobody wrote
}

func newHistory(a, b app) *history { return &history{replicas: [2]app{a, b}} }

func (h *history) answered(r reply) bool {
	if r.status == 503 || r.status == 0 {
		h.refused.Add(1)
		time.Sleep(5 * time.Millisecond)
	} else if r.status != 200 {
		h.wrong.Add(1)
	}
	return r.status == 200
}

func (h *history) write(to app, shop, column int) bool {
	count := firstCount + h.sent[shop][column].Add(1)
	if !h.answered(to.send("PUT", "/shop", admin, fmt.Sprintf(`{"id":%d,%q:%d}`, shop, columns[column], count))) {
		return false
	}
	h.acked[shop][column].Store(count)
	h.writes.Add(1)
	return true
}

// read looks a shop up, or finds it in a list. Each of these shops is the first of the type that has its id.
func (h *history) read(from app, shop int, inList bool) {
	due := [...]int64{h.acked[shop][0].Load(), h.acked[shop][1].Load()}
	path, row := fmt.Sprint("/shop/", shop), "data."
	if inList {
		path, row = fmt.Sprint("/shop/of/type?typeId=", shop), "data.0."
	}
	r := from.send("GET", path, "", "")
	if !h.answered(r) {
		return
	}
	h.reads.Add(1)
	for column, name := range columns {
		if got := r.get(row + name).Int(); got < due[column] {
			h.stale.Add(1)
			return
		} else if got > firstCount+h.sent[shop][column].Load() {
			h.wrong.Add(1)
		}
	}
}

func (h *history) run() (stop func()) {
	var stopped atomic.Bool
	var clients sync.WaitGroup
	for i := range writtenShops*len(columns) + 16 {
		random := rand.New(rand.NewPCG(*historySeed, uint64(i)))
		clients.Go(func() {
			for !stopped.Load() {
				if replica := h.replicas[random.IntN(2)]; i < writtenShops*len(columns) {
					h.write(replica, 1+i/2, i%2)
					pause := random.IntN(120)
					if 1+i/2 > busyShops {
						pause = 300 + random.IntN(600)
					}
					time.Sleep(time.Duration(pause) * time.Millisecond)
				} else {
					h.read(replica, 1+random.IntN(quietShop), random.IntN(5) == 0)
				}
			}
		})
	}
	stop = func() { stopped.Store(true); clients.Wait() }
	h.replicas[0].t.Cleanup(stop)
	return stop
}

func (h *history) mustBeRight(t *testing.T) {
	t.Logf("%d reads, %d stale, %d writes, %d refused", h.reads.Load(), h.stale.Load(), h.writes.Load(), h.refused.Load())
	Equal(t, "stale reads", h.stale.Load(), 0)
	Equal(t, "wrong answers", h.wrong.Load(), 0)
	Equal(t, "it did some work", h.reads.Load() > 1000 && h.writes.Load() > 0, true)
}

// underFaults runs a history through every fault, in a seeded order, until enough says so.
func underFaults(t *testing.T, program, setting string, enough func(h *history, rounds int) bool) *history {
	where, redis := realStores(t)
	viaA, mysqlOfA, _ := throughProxies(t, where)
	viaB, mysqlOfB, redisOfB := throughProxies(t, where)
	env := []string{setting, "HOT_SHOPS=3"}
	a, b := startBinary(t, program, viaA, env...), startBinary(t, program, viaB, env...)
	h, control := newHistory(a, b), direct(t, redis)

	// The database answers unevenly: one row in three, and one COMMIT in three, is held up.
	var mu sync.Mutex
	delays := rand.New(rand.NewPCG(*historySeed, 100))
	uneven := func(chunk []byte, toServer bool) bool {
		if toServer && bytes.HasSuffix(chunk, []byte("COMMIT")) || !toServer && bytes.Contains(chunk, []byte("hot_seconds")) {
			mu.Lock()
			delay := time.Duration(max(delays.IntN(150)-100, 0)) * time.Millisecond
			mu.Unlock()
			time.Sleep(delay)
		}
		return true
	}
	mysqlOfA.on(uneven)
	mysqlOfB.on(uneven)

	killAtCommit := func(commitArrives bool) {
		killed := make(chan struct{})
		kill := sync.OnceFunc(func() { b.Kill(); close(killed) })
		mysqlOfB.on(func(chunk []byte, toServer bool) bool {
			if toServer && bytes.HasSuffix(chunk, []byte("COMMIT")) {
				kill()
				return commitArrives
			}
			return true
		})
		<-killed
		mysqlOfB.on(uneven)
		Must(t, b.Restart())
	}
	during := func(begin, end func()) { begin(); time.Sleep(700 * time.Millisecond); end() }
	faults := []func(){
		func() { killAtCommit(false) },
		func() { killAtCommit(true) },
		func() { during(b.Pause, b.Resume) },
		func() { during(func() { redisOfB.cut.Store(true) }, func() { redisOfB.cut.Store(false) }) },
		func() { during(redis.Pause, redis.Resume) },
		func() { Must(t, control.ClientKillByFilter(t.Context(), "TYPE", "pubsub").Err()) },
		func() { // The invalidation connection stalls, while the others work.
			resume := make(chan struct{})
			during(func() {
				redisOfB.on(func(chunk []byte, toServer bool) bool {
					if !toServer && (bytes.Contains(chunk, []byte("__redis__:invalidate")) || bytes.Contains(chunk, []byte("pong"))) {
						<-resume
					}
					return true
				})
			}, func() { close(resume) })
		},
		func() { Must(t, control.FlushAll(t.Context()).Err()) },
		func() {
			Eventually(t, 10*time.Second, "Redis has the marker and the quiet shop", func() bool {
				return control.Exists(t.Context(), "shopreview:marker:{0}", "cache:shop:6").Val() == 2 || setting == "CACHE_STRATEGY=none"
			})
			Must(t, control.Save(t.Context()).Err())
			Eventually(t, 10*time.Second, "a write after the snapshot", func() bool { return h.write(a, quietShop, 0) })
			Must(t, redis.Restart())
		},
	}

	stop := h.run()
	order := rand.New(rand.NewPCG(*historySeed, 200))
	for rounds := 0; !enough(h, rounds); rounds++ {
		for _, i := range order.Perm(len(faults)) {
			if enough(h, rounds) && h.stale.Load() > 0 {
				break
			}
			faults[i]()
			Eventually(t, 10*time.Second, "both replicas recover", func() bool { return a.tryRename(9, "a").status == 200 && b.tryRename(9, "b").status == 200 })
			time.Sleep(600 * time.Millisecond)
		}
	}
	stop()
	return h
}

func TestNoStaleReadUnderFaults(t *testing.T) {
	for _, setting := range []string{
		"CACHE_STRATEGY=mutex", "CACHE_STRATEGY=logical", "CACHE_STRATEGY=passthrough", "CACHE_STRATEGY=none",
		"CACHE_WITHOUT=null,bloom,jitter,double-check", "CACHE_WITHOUT=local",
	} {
		t.Run(setting, func(t *testing.T) {
			Need(t, "mysqld")
			underFaults(t, binary(t), setting, func(h *history, rounds int) bool {
				return rounds > 0 && h.reads.Load() >= *historyReads || rounds == 100
			}).mustBeRight(t)
		})
	}
}

// Each guard is taken out of a copy of the source, and the history must notice.
func TestHistoryFailsWithoutEachGuard(t *testing.T) {
	Need(t, "mysqld")
	for guard, edit := range map[string][3]string{
		"locking read":  {"service/cache/mutex.go", "rebuildRead = model.LockingRead", "rebuildRead = model.PlainRead"},
		"token check":   {"service/cache/lock.go", `if redis.call("GET", lock) ~= token then return 0 end`, ""},
		"writer's wait": {"service/cache/update.go", "WaitForCopies(committed)", "_ = committed"},
		"PING rule":     {"internal/redisconn/invalidations.go", "pinged := v.answeredPing.get()", "pinged := time.Now()"},
		"invalidation":  {"internal/redisconn/invalidations.go", "v.changed[v.Slot(key)].set(time.Now())", "_ = key"},
		"lists' window": {"service/cache/list.go", " || now.Sub(shared.started) >= Window", ""},
		"run_id check":  {"internal/redisconn/restart.go", `info.Item("Server", "run_id")`, `""`},
	} {
		t.Run(guard, func(t *testing.T) {
			h := underFaults(t, mutant(t, edit[0], edit[1], edit[2]), "CACHE_STRATEGY=mutex", func(h *history, rounds int) bool { return h.stale.Load() > 0 || rounds == 3 })
			t.Logf("%d of %d reads were stale", h.stale.Load(), h.reads.Load())
			Equal(t, "stale reads were found", h.stale.Load() > 0, true)
		})
	}
}
