package test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/service/cache"
	. "shopreview/test/testenv"
)

// keepBusy reads another shop until the test ends, so that the server sends PINGs.
func (a app) keepBusy() {
	var readers sync.WaitGroup
	readers.Go(func() {
		for a.t.Context().Err() == nil {
			a.shop(2)
			time.Sleep(2 * time.Millisecond)
		}
	})
	a.t.Cleanup(readers.Wait)
}

// leased returns when a shop's copy has outlived its first window.
func (a app) leased(id int) {
	a.t.Helper()
	Eventually(a.t, 20*time.Second, "the copy has a lease", func() bool {
		a.shop(id)
		time.Sleep(3 * cache.Window)
		return a.shop(id).tier() == "hit; detail=local"
	})
}

func TestChangesInRedisShowWithinAWindowUnderLoad(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	s := newStack(t, where)
	s.a.keepBusy()
	for name, change := range map[string]func(context.Context){
		"DEL":      func(ctx context.Context) { s.redis.Del(ctx, "cache:shop:1") },
		"FLUSHALL": func(ctx context.Context) { s.redis.FlushAll(ctx) },
		"expiry":   func(ctx context.Context) { s.redis.PExpire(ctx, "cache:shop:1", time.Millisecond) },
	} {
		s.a.leased(1)
		s.byHand("UPDATE tb_shop SET name = '" + name + "' WHERE id = 1")
		change(t.Context())
		cache.WaitForCopies(time.Now().Add(time.Millisecond))
		r := s.a.shop(1)
		Equal(t, "name", r.text("data.name"), name)
		Equal(t, "the tier after "+name, strings.HasSuffix(r.tier(), "detail=database"), true)
	}
}

func TestAtAPersonsSpeedRedisSeesOnlyTheLesson(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	where, _, redis := throughProxies(t, where)
	a := start(t, where)
	a.name(1)
	var gets, others atomic.Int64
	redis.on(func(chunk []byte, toServer bool) bool {
		if toServer {
			gets.Add(int64(strings.Count(string(chunk), "cache:shop:1")))
			others.Add(int64(strings.Count(string(chunk), "ping")))
		}
		return true
	})
	for range 5 {
		time.Sleep(3 * cache.Window)
		Equal(t, "tier", a.shop(1).tier(), "hit; detail=redis")
	}
	Equal(t, "commands on the key", gets.Load(), 5)
	Equal(t, "PINGs", others.Load(), 0)
}

func TestEveryWriteShowsInEveryListAtOnce(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		token := s.a.login(phone)
		review := s.a.call(200, "POST", "/blog", token, `{"shopId":1,"title":"first","content":"c"}`).text("data")
		for _, c := range []struct{ list, method, path, token, body, field, want string }{
			{"/shop/of/type?typeId=1", "PUT", "/shop", admin, `{"id":1,"name":"新名"}`, "data.0.name", "新名"},
			{"/shop/of/name?name=新店", "POST", "/shop", admin, newShop, "data.#", "1"},
			{"/blog/of/shop?id=1", "PUT", "/blog/like/" + review, token, "", "data.0.liked", "1"},
			{"/blog/of/shop?id=1", "PUT", "/user/me", token, `{"nickName":"新名"}`, "data.0.name", "新名"},
			{"/blog/of/shop?id=1", "POST", "/blog", token, `{"shopId":1,"title":"second","content":"c"}`, "data.0.title", "second"},
		} {
			s.b.send("GET", c.list, "", "")
			Equal(s, c.path, s.a.send(c.method, c.path, c.token, c.body).status, 200)
			Equal(s, c.list+" after "+c.path, s.b.send("GET", c.list, "", "").text(c.field), c.want)
		}
	})
}
