package cache

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"shopreview/model"
	. "shopreview/test/testenv"
)

func TestForeignValueIsAMissAndGetsReplaced(t *testing.T) {
	eachWorld(t, func(w world) {
		want := w.replica(None).name(1)
		for _, value := range []string{
			"text", "null", "7", "[]", "{}", `{"id":1`, `{"id":2,"name":"other"}`, `{"id":"1"}`, `{"id":1}x`, "{\"id\":1,\"name\":\"\xff\"}",
			`{"id":1,"name":7}`, `{"data":{"id":1,"sold":-1},"expireTime":99999999999999}`, `{"data":null,"expireTime":1}`, `{"data":{"id":1}}`, `{"data":{"id":1},"expireTime":"soon"}`,
		} {
			w.redis.Set(w.Context(), "cache:shop:1", value, 0)
			Equal(w, value, w.replica(Mutex).name(1), want)
			w.redis.Set(w.Context(), "cache:shop:1", value, 0)
			shops, err := w.replica(Mutex).GetMany(w.Context(), []uint64{1, 2})
			Must(w, err)
			Equal(w, value+" in GetMany", shops[1].Name, want)
			Equal(w, value+" replaced", strings.Contains(w.redis.Get(w.Context(), "cache:shop:1").Val(), want), true)
		}
		w.redis.Del(w.Context(), "cache:shop:1")
		w.redis.HSet(w.Context(), "cache:shop:1", "a", "hash")
		w.replica(Mutex).rename(1, "over a hash")
		w.redis.HSet(w.Context(), "cache:shop:1", "a", "hash")
		Equal(w, "a hash", w.replica(Mutex).name(1), "over a hash")
	})
}

func TestEveryStrategyReadsEveryLayout(t *testing.T) {
	eachStrategy(t, func(w world, first Strategy) {
		want := w.replica(first).name(1)
		_, _ = w.replica(first).Get(w.Context(), 0)
		for _, second := range []Strategy{Passthrough, Mutex, Logical} {
			r := w.replica(second)
			Equal(w, "name", r.name(1), want)
			_, err := r.Get(w.Context(), 0)
			Equal(w, "absent", errors.Is(err, model.ErrShopNotFound), true)
			Equal(w, "loads", r.Stats.Loads.Load(), 0)
		}
		w.replica(None).rename(1, "under none")
		Equal(w, "name", w.replica(first).name(1), "under none")
	})
}

func TestLifetimesHaveJitter(t *testing.T) {
	eachWorld(t, func(w world) {
		r := w.replica(Mutex)
		for first, base := range map[uint64]time.Duration{1: r.TTL, 1001: r.NullTTL} {
			seen := map[time.Duration]bool{}
			for id := first; id < first+40; id++ {
				_, _ = r.Get(w.Context(), id)
				ttl := w.redis.TTL(w.Context(), fmt.Sprint("cache:shop:", id)).Val()
				Equal(w, fmt.Sprint(ttl, " is within 10% above ", base), base-5*time.Second <= ttl && ttl <= base*11/10, true)
				seen[ttl] = true
			}
			Equal(w, "lifetimes differ", len(seen) >= 5, true)
		}
	})
}

func TestUnwarmedUpdatedAndNewShopsAreFound(t *testing.T) {
	eachStrategy(t, func(w world, strategy Strategy) {
		a, b := w.replica(strategy), w.replica(strategy)
		Equal(w, "unwarmed", a.name(5) != "", true)
		b.rename(5, "updated")
		Equal(w, "updated", a.name(5), "updated")
		_, _ = a.Get(w.Context(), 121)
		Equal(w, "an empty value", w.exists("cache:shop:121"), true)
		Equal(w, "new id", b.insert(), 121)
		Equal(w, "new", a.name(121), "new")
	})
}

func TestBackgroundRebuildsAreBounded(t *testing.T) {
	eachWorld(t, func(w world) {
		r := w.replica(Logical)
		for id := range uint64(40) {
			r.name(id + 1)
		}
		Together(40, func(i int) {
			_, err := r.Expire(w.Context(), uint64(i+1))
			Equal(w, "error", err, nil)
		})
		r = w.replica(Logical)
		resume := make(chan struct{})
		r.source.Load = func(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]model.Shop, error) {
			<-resume
			return r.loadShops(ctx, ids, mode)
		}
		Together(40, func(i int) {
			answer, _ := r.Get(w.Context(), uint64(i+1))
			Equal(w, "tier", answer.Tier, FromExpired)
		})
		close(resume)
		Eventually(w, 10*time.Second, "the rebuilds end", func() bool { return len(r.background) == 0 })
		Equal(w, "loads", r.Stats.Loads.Load(), maxBackgroundRebuilds)
	})
}

func TestGetManySharesOneQuery(t *testing.T) {
	eachWorld(t, func(w world) {
		r := w.replica(Mutex)
		for range 2 {
			shops, err := r.GetMany(w.Context(), []uint64{3, 1, 999, 3, 2})
			Must(w, err)
			Equal(w, "shops", len(shops), 3)
			Equal(w, "id", shops[3].ID, 3)
			Equal(w, "loads", r.Stats.Loads.Load(), 1)
		}
	})
}

func TestGetManyDoesNotOutwaitASlowRebuild(t *testing.T) {
	eachWorld(t, func(w world) {
		r := w.replica(Mutex)
		_, resume := r.loaded.pause()
		request, end := context.WithCancel(w.Context())
		shops, err := r.GetMany(request, []uint64{1, 2})
		end()
		resume()
		Must(w, err)
		Equal(w, "shops", len(shops), 2)
		Eventually(w.T, 10*time.Second, "the rebuild outlives the request", func() bool { return w.exists(r.Key(1)) && w.exists(r.Key(2)) })
	})
}
