//go:build unix

package test

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/service/cache"
	. "shopreview/test/testenv"
)

func TestRedisOutage(t *testing.T) {
	for _, fault := range []string{"refused", "frozen", "down at start"} {
		t.Run(fault, func(t *testing.T) {
			where, redis := realStores(t)
			a := start(t, where, "HOT_SHOPS=2")
			token, name := a.login(phone), a.name(1)
			restore := func() { Must(t, redis.Restart()) }
			switch fault {
			case "frozen":
				redis.Pause()
				restore = redis.Resume
			case "refused":
				redis.Kill()
			default:
				redis.Kill()
				Must(t, a.Restart())
				a.logged("cannot reach Redis: start it")
			}

			Together(60, func(i int) {
				path := []string{fmt.Sprint("/shop/", i+1), "/blog/hot", "/shop-type/list"}[i%3]
				a.send("GET", path, token, "").within(t, time.Second, 200)
			})
			a.shop(0).within(t, time.Second, 404)
			a.send("GET", "/user/me", token, "").within(t, time.Second, 503)
			a.tryRename(1, "lost").within(t, time.Second, 503)
			a.send("POST", "/shop", admin, newShop).within(t, time.Second, 503)
			Equal(t, "name", a.name(1), name)
			a.shop(121).within(t, time.Second, 404)
			a.get("/readyz")
			Equal(t, "open breakers", a.metric("breaker_open"), 1)

			restore()
			a.recovers()
			Equal(t, "open breakers", a.metric("breaker_open"), 0)
			Eventually(t, 3*time.Second, "the hot key is back", func() bool {
				return a.call(200, "GET", "/admin/cache/shop/2", admin, "").get("data.expireTime").Exists()
			})
		})
	}
}

func TestRedisThatIsFarAway(t *testing.T) {
	for options, distance := range map[string]time.Duration{"": 150 * time.Millisecond, "?read_timeout=1s": 220 * time.Millisecond} {
		where, _ := realStores(t)
		where, _, redis := throughProxies(t, where)
		redis.on(func(_ []byte, toServer bool) bool {
			if toServer {
				time.Sleep(distance)
			}
			return true
		})
		a := start(t, where, "HOT_SHOPS=2", "REDIS_URL="+where.RedisURL+"/1"+options)
		Equal(t, "a hot shop's tier", a.shop(2).tier(), "hit; detail=redis")
		a.recovers()
		if options == "" {
			a.send("GET", "/blog/hot", a.login(phone), "").within(t, 2*time.Second, 200)
			a.shop(1).within(t, 2*time.Second, 200)
		}
	}
}

func TestWarmUpGoesAroundALockedRow(t *testing.T) {
	where, _ := realStores(t)
	a := start(t, where)
	db, err := sql.Open("mysql", where.MySQLDSN)
	Must(t, err)
	defer db.Close()
	writer, err := db.Begin()
	Must(t, err)
	_, err = writer.Exec("UPDATE tb_shop SET name = 'open' WHERE id = 7")
	Must(t, err)
	Equal(t, "cached", a.call(200, "POST", "/admin/cache/warm-top", admin, `{"top":120}`).text("data"), "119")
	Must(t, writer.Commit())
	Equal(t, "name", a.name(7), "open")
}

func TestMySQLOutage(t *testing.T) {
	for _, fault := range []string{"refused", "frozen"} {
		t.Run(fault, func(t *testing.T) {
			where, _ := realStores(t)
			where, mysql, _ := throughProxies(t, where)
			a := start(t, where, "HOT_SHOPS=2")
			a.name(1)
			a.call(200, "POST", "/admin/cache/shop/2/expire", admin, "")
			thawed := make(chan struct{})
			mysql.cut.Store(fault == "refused")
			mysql.on(func([]byte, bool) bool { <-thawed; return true })

			Together(80, func(i int) {
				switch i % 4 {
				case 0:
					a.shop(1).within(t, time.Second, 200)
					a.shop(2).within(t, time.Second, 200)
				case 1:
					a.shop(3+i).within(t, 2*time.Second, 503)
					a.shop(1000+i).within(t, 2*time.Second, 503)
				case 2:
					a.send("GET", "/api/blog/hot", "", "").within(t, 2*time.Second, 503)
				case 3:
					a.tryRename(50+i/4, "lost").within(t, 2*time.Second, 503)
				}
			})
			a.send("GET", "/readyz", "", "").within(t, 2*time.Second, 503)
			cache.WaitForCopies(time.Now())
			Equal(t, "the hot key's tier", a.shop(2).tier(), "hit; detail=redis-expired")

			mysql.cut.Store(false)
			close(thawed)
			a.recovers()
			a.name(4)
		})
	}
}

func TestFloodOfSearchesStarvesNothing(t *testing.T) {
	where, _ := realStores(t)
	where, mysql, _ := throughProxies(t, where)
	a := start(t, where)
	var stuck, cutOff atomic.Int64
	mysql.on(func(chunk []byte, toServer bool) bool {
		if toServer && bytes.Contains(chunk, []byte("LIKE")) {
			stuck.Add(1)
			time.Sleep(1200 * time.Millisecond)
		}
		return true
	})
	Together(120, func(i int) {
		if i < 100 {
			if a.send("GET", fmt.Sprint("/shop/of/name?name=x", i), "", "").within(t, 2*time.Second, 503).text("code") == "search_cut_off" {
				cutOff.Add(1)
			}
			return
		}
		Eventually(t, 5*time.Second, "the searches hold all their slots", func() bool { return stuck.Load() >= 4 })
		a.tryRename(i, "written").within(t, time.Second, 200)
		a.shop(i).within(t, time.Second, 200)
		a.send("GET", "/shop/of/type?typeId=1", "", "").within(t, time.Second, 200)
	})
	Equal(t, "searches that reached the database", cutOff.Load(), 4)
	Equal(t, "shed", a.metric("shed_requests_total"), 96)
}

func TestFloodOfAbsentIDs(t *testing.T) {
	eachStack(t, func(s stack) {
		const workers, each = 20, 2000
		var wrong atomic.Int64
		began := time.Now()
		Together(workers, func(w int) {
			random := rand.New(rand.NewPCG(4, uint64(w)))
			for i := range each {
				if s.either(i).shop(1000+random.IntN(1<<40)).status != 404 {
					wrong.Add(1)
				}
				if w == 0 && i%100 == 50 {
					id := s.a.call(200, "POST", "/shop", admin, newShop).get("data").Int()
					Equal(s, "a shop created in the flood", s.b.shop(int(id)).status, 200)
				}
			}
		})
		Equal(s, "answers other than 404", wrong.Load(), 0)
		lookups := s.b.metric(`database_loads_total{cache="shop"}`) - each/100
		if s.a != s.b {
			lookups += s.a.metric(`database_loads_total{cache="shop"}`)
		}
		s.Logf("%d row lookups in a flood of %d", lookups, workers*each)
		allowed := 2*10*(int(time.Since(began).Seconds())+2) + workers*each/1000 // each server's exceptions, and the false positives
		Equal(s, "the filter stops the rest", lookups < allowed, true)
		Equal(s, "Redis stays small", int(s.redis.DBSize(s.Context()).Val()) < allowed+30, true)
		Equal(s, "rejections are counted", s.a.metric("bloom_rejections_total") > workers*each/3, true)
		Equal(s, "the log stays small", strings.Count(s.a.Output(), " HTTP ") < workers*each/10, true)
	})
}

func TestRestartFromAnOlderSnapshot(t *testing.T) {
	where, redis := realStores(t)
	s := newStack(t, where, "HOT_SHOPS=2")
	token := s.a.login(phone)
	s.a.name(1)
	Must(t, s.redis.Save(t.Context()).Err())
	s.a.rename(1, "new")
	s.a.rename(2, "new")
	s.a.call(200, "POST", "/user/logout", token, "")
	Must(t, redis.Restart())
	for i := range 100 {
		Equal(t, "names", s.either(i).name(1)+s.either(i).name(2), "newnew")
		Equal(t, "the ended session works", s.either(i).send("GET", "/user/me", token, "").status == 200, false)
		time.Sleep(5 * time.Millisecond)
	}
	s.a.recovers()
}

func TestEvictionKeepsHotKeys(t *testing.T) {
	where, _ := realStores(t, "--maxmemory", "3mb")
	_, _, err := command(t, settings(t, where), "seed", "--shops", "12000")
	Must(t, err)
	s := newStack(t, where, "HOT_SHOPS=2,3")
	s.a.call(200, "POST", "/admin/cache/warm-top", admin, `{"top":12000}`)
	Equal(t, "Redis has evicted", !strings.Contains(s.redis.Info(t.Context(), "stats").Val(), "evicted_keys:0"), true)
	Equal(t, "hot keys stay", s.exists("cache:shop:2") && s.exists("cache:shop:3"), true)
	Together(10, func(w int) {
		for id := 10 + w; id < 12000; id += 50 {
			Equal(t, "id", s.a.shop(id).get("data.id").Int(), int64(id))
			if id < 1000 {
				s.b.rename(id, "new")
				Equal(t, "name", s.a.name(id), "new")
			}
		}
	})
}
