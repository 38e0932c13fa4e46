package test

import (
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

func (s stack) hasTTL(key string, base time.Duration) {
	s.Helper()
	if ttl := s.redis.TTL(s.Context(), key).Val(); ttl < base-10*time.Second || ttl > base*11/10 {
		s.Errorf("%s has %v to live, want about %v", key, ttl, base)
	}
}

func TestLessons02And03SecondGetRunsNoSQL(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		for path, key := range map[string]string{"/shop/1": "cache:shop:1", "/shop-type/list": "cache:shop-type:list"} {
			var first, second reply
			Equal(s, "SQL of the first", s.sqlDuring(func() { first = s.a.get(path) }), 1)
			Equal(s, "SQL of the second", s.sqlDuring(func() { second = s.b.get(path) }), 0)
			Equal(s, "first tier", first.tier(), "fwd=miss; stored; detail=database")
			Equal(s, "second tier", second.tier(), "hit; detail=redis")
			Equal(s, "bodies", second.body, first.body)
			Equal(s, "entry", s.redis.Get(s.Context(), key).Val(), first.get("data").Raw)
			s.a.logged("HTTP  GET " + path + "  200")
		}
	})
}

func TestLessons04And05UpdateThenDelete(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		before := s.a.get("/shop/1")
		s.hasTTL("cache:shop:1", 30*time.Minute)
		s.b.rename(1, "新名字")
		Equal(s, "the key is there", s.exists("cache:shop:1"), false)
		s.b.logged(`BEGIN\n.*UPDATE .tb_shop.*新名字.*\n.*DEL cache:shop:1 .*\n.*COMMIT`)
		after := s.a.get("/shop/1")
		Equal(s, "name", after.text("data.name"), "新名字")
		Equal(s, "address", after.text("data.address"), before.text("data.address"))
		Equal(s, "cached name", gjson.Get(s.redis.Get(s.Context(), "cache:shop:1").Val(), "name").Str, "新名字")

		s.b.rename(1, "新名字")
		Equal(s, "the key is there after an update that changed nothing", s.exists("cache:shop:1"), false)
	})
}

func TestLessons06And07NullCaching(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		Equal(s, "SQL of the first", s.sqlDuring(func() { s.a.call(404, "GET", "/shop/0", "", "") }), 1)
		Equal(s, "SQL of the second", s.sqlDuring(func() { s.b.call(404, "GET", "/shop/0", "", "") }), 0)
		Equal(s, "marker", s.exists("cache:shop:0") && s.redis.Get(s.Context(), "cache:shop:0").Val() == "", true)
		s.hasTTL("cache:shop:0", 2*time.Minute)

		s.a.call(404, "GET", "/shop/121", "", "")
		Equal(s, "new id", s.b.call(200, "POST", "/shop", admin, newShop).text("data"), "121")
		Equal(s, "name", s.a.name(121), "新店")

		s.byHand("INSERT INTO tb_shop (id, name, type_id, images, address, x, y, sold, comments, score) VALUES (500, 'by hand', 1, '', '', 1, 1, 0, 0, 0)")
		Equal(s, "name", s.b.name(500), "by hand")
	})
}

func TestLesson08WarmUpSpreadsLifetimes(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		s.a.call(200, "PUT", "/shop", admin, `{"id":77,"sold":999999}`)
		queries := s.sqlDuring(func() {
			Equal(s, "warmed", s.a.call(200, "POST", "/admin/cache/warm-top", admin, `{"top":110}`).text("data"), "110")
		})
		Equal(s, "queries: the ids, and two batches", queries, 3)
		keys, lifetimes := s.redis.Keys(s.Context(), "cache:shop:*").Val(), map[time.Duration]bool{}
		for _, key := range keys {
			lifetimes[s.redis.TTL(s.Context(), key).Val()] = true
		}
		Equal(s, "keys", len(keys), 110)
		Equal(s, "lifetimes differ", len(lifetimes) > 40, true)
		Equal(s, "the best seller's tier", s.b.shop(77).tier(), "hit; detail=redis")
	})
}

func TestLessons09And10ThousandRequestsRunOneSelect(t *testing.T) {
	for _, strategy := range []string{"mutex", "logical"} {
		t.Run(strategy, func(t *testing.T) {
			eachStack(t, func(s stack) {
				want := s.a.name(1)
				s.redis.Del(s.Context(), "cache:shop:1")
				var right atomic.Int64
				Equal(s, "SELECTs", s.sqlDuring(func() {
					Together(1000, func(i int) {
						if s.either(i).shop(1).text("data.name") == want {
							right.Add(1)
						}
					})
				}), 1)
				Equal(s, "right answers", right.Load(), 1000)
				Equal(s, "requests waited for the lock", s.a.metric("lock_waits_total")+s.b.metric("lock_waits_total") > 0, true)
			}, "REBUILD_DELAY=200ms", "CACHE_STRATEGY="+strategy)
		})
	}
}

// Each problem has to show on the learner's own server, as soon as its technique is turned off.
func TestEachLessonCanFail(t *testing.T) {
	stampede := func(s stack) int {
		return s.sqlDuring(func() { Together(100, func(i int) { s.either(i).name(1) }) })
	}
	for setting, showsTheProblem := range map[string]func(stack) bool{
		"CACHE_STRATEGY=passthrough REBUILD_DELAY=200ms": func(s stack) bool { return stampede(s) > 30 },
		"CACHE_WITHOUT=double-check REBUILD_DELAY=200ms": func(s stack) bool { return stampede(s) > 2 },
		"CACHE_WITHOUT=null":                             func(s stack) bool { return s.sqlDuring(func() { s.a.shop(0); s.a.shop(0); s.a.shop(0) }) == 3 },
		"CACHE_WITHOUT=bloom": func(s stack) bool {
			return s.sqlDuring(func() { Together(50, func(i int) { s.a.shop(1000 + i) }) }) == 50
		},
		"CACHE_WITHOUT=local,Jitter": func(s stack) bool {
			Together(100, func(i int) { s.a.name(1 + i%10) })
			longest := time.Duration(0)
			for _, key := range s.redis.Keys(s.Context(), "cache:shop:*").Val() {
				longest = max(longest, s.redis.TTL(s.Context(), key).Val())
			}
			return s.a.metric(`cache_answers_total{cache="shop",tier="local"}`) == 0 && longest > 29*time.Minute && longest <= 30*time.Minute
		},
	} {
		t.Run(setting, func(t *testing.T) {
			eachStack(t, func(s stack) { Equal(s, "the problem shows", showsTheProblem(s), true) }, strings.Fields(setting)...)
		})
	}
}

func TestEmptyValueCostsNoSQLAtAnyRate(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		s.a.shop(0)
		Equal(s, "SQL", s.sqlDuring(func() {
			for range 60 {
				Together(5, func(int) { s.a.call(404, "GET", "/shop/0", "", "") })
				time.Sleep(3 * time.Millisecond)
			}
		}), 0)
	})
}

func TestRebuildOutlivesItsCaller(t *testing.T) {
	t.Parallel()
	s := newStack(t, config.Stores{}, "REBUILD_DELAY=200ms")
	conn, err := net.Dial("tcp", s.a.Addr)
	Must(t, err)
	_, err = fmt.Fprint(conn, "GET /shop/1 HTTP/1.1\r\nHost: a\r\n\r\n")
	Must(t, err)
	s.a.logged("SELECT .* = 1 ")
	Must(t, conn.Close())
	Equal(t, "found", s.a.name(1) != "", true)
	Equal(t, "loads", s.a.metric("database_loads_total"), 1)
}

func TestLesson11LogicalExpiry(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		s.a.call(200, "POST", "/admin/cache/warm", admin, `{"ids":[1],"ttlSeconds":2}`)
		entry := gjson.Parse(s.redis.Get(s.Context(), "cache:shop:1").Val())
		Equal(s, "TTL", s.redis.TTL(s.Context(), "cache:shop:1").Val(), -1)
		time.Sleep(time.Until(time.UnixMilli(entry.Get("expireTime").Int() + 1)))
		s.byHand("UPDATE tb_shop SET name = 'by hand' WHERE id = 1")

		var names []string
		Equal(s, "SELECTs", s.sqlDuring(func() {
			Eventually(s, 10*time.Second, "the new name", func() bool {
				names = append(names, s.either(len(names)).shop(1).text("data.name"))
				return names[len(names)-1] == "by hand"
			})
		}), 1)
		Equal(s, "first name", names[0], entry.Get("data.name").Str)
		Equal(s, "next name", s.b.name(1), "by hand")
	}, "REBUILD_DELAY=200ms")
}

func TestHotShopStaysHotAcrossWritesAndFlushes(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		hot := func(id int) bool {
			key := fmt.Sprint("cache:shop:", id)
			return s.redis.TTL(s.Context(), key).Val() == -1 && strings.HasPrefix(s.redis.Get(s.Context(), key).Val(), `{"data":`)
		}
		Equal(s, "warmed at start", hot(2) && hot(3) && !s.exists("cache:shop:1"), true)
		s.a.call(200, "POST", "/admin/cache/warm", admin, `{"ids":[4]}`)
		s.b.rename(4, "still hot")
		Equal(s, "hot after a write on the other replica", hot(4), true)
		Equal(s, "name", s.a.name(4), "still hot")

		token := s.a.login("13800000001")
		s.redis.Del(s.Context(), "shopreview:marker:{0}", "cache:shop:2")
		Eventually(s, 5*time.Second, "warm again", func() bool { return hot(2) })
		s.b.call(200, "GET", "/user/me", token, "")
		s.redis.FlushAll(s.Context())
		Eventually(s, 5*time.Second, "warm after a flush", func() bool { return hot(2) && hot(3) && hot(4) })

		s.a.call(200, "POST", "/admin/cache/shop/4/expire", admin, "")
		Equal(s, "tier", s.b.shop(4).tier(), "hit; detail=redis-expired")
		Equal(s, "row", s.a.call(200, "GET", "/admin/cache/shop/4", admin, "").text("data.row.name"), "still hot")
		s.a.call(200, "DELETE", "/admin/cache/warm/4", admin, "")
		Eventually(s, 5*time.Second, "cached as an ordinary shop", func() bool { return s.b.name(4) != "" && s.exists("cache:shop:4") })
		s.hasTTL("cache:shop:4", 30*time.Minute)
		s.a.call(200, "DELETE", "/admin/cache/shop/4", admin, "")
		Equal(s, "the key is there", s.exists("cache:shop:4"), false)

		s.a.call(404, "POST", "/admin/cache/warm", admin, `{"ids":[5,9999]}`)
		s.a.name(5)
		Equal(s, "hot after a refused call", hot(5), false)
	}, "HOT_SHOPS=2, 3 ", "CACHE_TTL=")
}

func TestSwitchingStrategyOverAFilledRedis(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	name := ""
	start(t, where) // Otherwise each server would find itself alone, and delete the entries.
	for i, strategy := range []string{"logical", "mutex", "logical", "passthrough", "none", "mutex"} {
		a := start(t, where, "CACHE_STRATEGY="+strategy)
		if r := a.get("/shop/1"); i > 0 {
			Equal(t, strategy+" name", r.text("data.name"), name)
			Equal(t, strategy+" hit", r.tier() == "hit; detail=redis", i < 4)
		}
		name = "under " + strategy
		a.rename(1, name)
		Equal(t, "name", a.name(1), name)
		a.Kill()
	}
}

func TestEntriesExpire(t *testing.T) {
	t.Parallel()
	s := newStack(t, config.Stores{}, "CACHE_TTL=1s")
	s.a.name(1)
	Equal(t, "cached", s.exists("cache:shop:1"), true)
	Eventually(t, 10*time.Second, "expired", func() bool { return !s.exists("cache:shop:1") })
}
