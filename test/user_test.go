package test

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/internal/config"
	"shopreview/service/cache"
	. "shopreview/test/testenv"
)

const phone = "13800000001"

func TestLoginCode(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		s.a.call(400, "POST", "/user/code?phone=12800000001", "", "")
		s.a.call(400, "POST", "/user/login", "", loginBody(phone, "123456"))
		s.a.call(404, "GET", "/admin/login-code?phone="+phone, admin, "")
		code := s.a.code(phone)
		s.a.call(401, "GET", "/admin/login-code?phone="+phone, "", "")
		Equal(s, "logged code", s.a.logged(`login code for `+phone+`: (\d{6})`), code)
		s.hasTTL("login:code:"+phone, 2*time.Minute)
		s.b.call(429, "POST", "/user/code?phone="+phone, "", "")
		pause := s.redis.TTL(s.Context(), "login:pause:{login:code:"+phone+"}").Val()
		Equal(s, "the pause ends before the page offers a new code", 0 < pause && pause < 58*time.Second, true)

		var logins atomic.Int64
		Together(20, func(i int) {
			if s.either(i).send("POST", "/user/login", "", loginBody(phone, code)).status == 200 {
				logins.Add(1)
			}
		})
		Equal(s, "logins with one code", logins.Load(), 1)

		code = s.a.code(phone)
		for i := range 5 {
			s.either(i).call(400, "POST", "/user/login", "", loginBody(phone, "000000"))
		}
		Equal(s, "a burnt code", s.a.call(400, "POST", "/user/login", "", loginBody(phone, code)).text("code"), "wrong_code")
		s.a.call(429, "POST", "/user/code?phone="+phone, "", "")
	})
}

func TestPhoneAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	s := newStack(t, config.Stores{})
	for _, typed := range []string{" 13800000001\r\n", "138 0000 0001", "138-0000-0001", "+86 13800000001", "１３８０００００００１", "\u202d13800000001\u202c"} {
		code := s.a.code(url.QueryEscape(typed))
		token := s.a.call(200, "POST", "/user/login", "", loginBody(typed, " "+code)).text("data")
		Equal(t, typed, s.a.call(200, "GET", "/user/me", token, "").text("data.id"), "13")
	}
	s.a.call(200, "POST", "/user/login", "", `{"phone":`+phone+`,"code":`+s.a.code(phone)+`}`)
}

func TestSimultaneousFirstLoginsMakeOneUser(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		ids := make([]string, 12)
		for round := range 5 {
			phone := fmt.Sprint("1390000000", round)
			Together(len(ids), func(i int) {
				for ids[i] = ""; ids[i] == ""; { // a code works once, so each plants it again until it has won
					s.redis.Set(s.Context(), "login:code:"+phone, "111111", time.Minute)
					if r := s.either(i).send("POST", "/user/login", "", loginBody(phone, "111111")); r.status != 400 {
						ids[i] = "id " + s.either(i).call(200, "GET", "/user/me", r.text("data"), "").text("data.id")
					}
				}
			})
			Equal(s, "users", strings.Join(ids, ""), strings.Repeat(ids[0], len(ids)))
		}
	})
}

func TestSessionAndUserCache(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		other := s.a.login("13800000002")
		s.a.call(404, "GET", "/user/14", other, "")
		Equal(s, "an empty marker", s.exists("cache:user:14"), true)
		token := s.b.login(phone)
		me := s.a.call(200, "GET", "/user/me", token, "")
		Equal(s, "id", me.text("data.id"), "14")
		Equal(s, "name", regexp.MustCompile(`^user_\w{10}$`).MatchString(me.text("data.nickName")), true)
		Equal(s, "entry", s.redis.Get(s.Context(), "cache:user:14").Val(), `{"id":14,"nickName":"`+me.text("data.nickName")+`","icon":""}`)
		Equal(s, "SQL of a second lookup", s.sqlDuring(func() { s.b.call(200, "GET", "/user/14", other, "") }), 0)

		review := s.a.call(200, "POST", "/blog", token, `{"shopId":1,"title":"t","content":"c"}`).text("data")
		s.b.get("/blog/" + review)
		s.a.call(200, "PUT", "/user/me", token, `{"nickName":" 新名🙂 ","id":1}`)
		Equal(s, "me", s.b.call(200, "GET", "/user/me", token, "").text("data.nickName"), "新名🙂")
		Equal(s, "user", s.b.call(200, "GET", "/user/14", other, "").text("data.nickName"), "新名🙂")
		Equal(s, "author", s.b.get("/blog/"+review).text("data.name"), "新名🙂")
		s.a.call(200, "PUT", "/user/me", token, `{}`)
		s.a.call(400, "PUT", "/user/me", token, `{"phone":"13800000009"}`)
		s.a.call(400, "PUT", "/user/me", token, `{"nickName":"`+strings.Repeat("名", 33)+`"}`)
		Equal(s, "city", s.a.call(200, "GET", "/user/info/1", token, "").text("data.city"), "杭州")
		s.a.call(404, "GET", "/user/info/14", token, "")

		s.redis.Expire(s.Context(), "login:token:"+token, time.Minute)
		s.a.call(200, "GET", "/shop/1", token, "")
		s.hasTTL("login:token:"+token, 30*time.Minute)
		s.a.call(200, "POST", "/user/logout", token, "")
		s.b.call(401, "GET", "/user/me", token, "")
		s.b.call(401, "GET", "/user/me", admin, "")
		s.b.call(200, "GET", "/blog/hot", token, "")
	})
}

func TestReviewsAndLikes(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		var tokens []string
		for i := range 7 {
			tokens = append(tokens, s.a.login(fmt.Sprint("1380000000", i)))
		}
		s.a.call(401, "POST", "/blog", "", `{"shopId":1,"title":"t","content":"c"}`)
		s.a.call(404, "POST", "/blog", tokens[0], `{"shopId":9999,"title":"t","content":"c"}`)
		s.a.call(400, "POST", "/blog", tokens[0], `{"shopId":1,"title":"t"}`)
		s.a.call(404, "PUT", "/blog/like/9999", tokens[0], "")
		s.a.call(404, "GET", "/blog/likes/9999", tokens[0], "")
		id := s.a.call(200, "POST", "/blog", tokens[0], `{"shopId":100,"title":"t","images":"","content":"a\r\nb"}`).text("data")
		for _, path := range []string{"/blog/of/me", "/blog/of/user?id=13", "/blog/of/shop?id=100"} {
			Equal(s, path, s.b.call(200, "GET", path, tokens[0], "").get("data.#.content").Raw, `["a\nb"]`)
		}
		Equal(s, "no likers", s.a.call(200, "GET", "/blog/likes/"+id, tokens[0], "").get("data").Raw, "[]")

		for i := range tokens {
			s.either(i).call(200, "PUT", "/blog/like/"+id, tokens[6-i], "")
		}
		Equal(s, "first likers", s.a.call(200, "GET", "/blog/likes/"+id, tokens[0], "").get("data.#.id").Raw, "[19,18,17,16,15]")
		// Users 0 to 2 click an odd number of times, and take their like back. The others click an even number.
		Together(7*8+3, func(i int) { s.either(i).call(200, "PUT", "/blog/like/"+id, tokens[i%7], "") })
		Equal(s, "taken back", s.b.call(200, "GET", "/blog/"+id, tokens[0], "").get("[data.liked,data.isLike]").Raw, "[4,false]")
		Equal(s, "still liked", s.b.call(200, "GET", "/blog/"+id, tokens[3], "").get("[data.liked,data.isLike]").Raw, "[4,true]")
		s.redis.FlushAll(s.Context())
		Equal(s, "after a flush", s.b.get("/blog/"+id).get("[data.liked,data.isLike]").Raw, "[4]")

		Equal(s, "SQL of a cold page", s.sqlDuring(func() { s.a.get("/blog/hot") }), 2)
		Equal(s, "SQL of a warm page", s.sqlDuring(func() { s.b.get("/blog/hot") }), 1)
		all := s.a.allPages("/blog/hot?")
		Equal(s, "reviews", len(all), 37)
		for i, review := range all[1:] {
			before, liked := all[i].Get("liked").Int(), review.Get("liked").Int()
			Equal(s, "in order", before > liked || before == liked && all[i].Get("id").Int() < review.Get("id").Int(), true)
			Equal(s, "has an author", review.Get("name").Str != "", true)
		}
	})
}

func TestAuthorsTakeOneRoundTrip(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	where, _, redis := throughProxies(t, where)
	a := start(t, where)
	a.get("/blog/hot")
	var trips atomic.Int64
	redis.on(func(chunk []byte, toServer bool) bool {
		if toServer && strings.Contains(string(chunk), "cache:user:") {
			trips.Add(1)
		}
		return true
	})
	cache.WaitForCopies(time.Now())
	a.get("/blog/hot")
	Equal(t, "round trips", trips.Load(), 1)
}

func TestDoubleTapSavesOneReview(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		token, ids := s.a.login(phone), make([]string, 4)
		for title := range strings.FieldsSeq("a A 🍜 🍕 b c d e") {
			Together(len(ids), func(i int) { ids[i] = s.either(i).publish(token, title, "") })
			Equal(s, "ids", strings.Join(ids, ""), strings.Repeat(ids[0], len(ids)))
		}
		Equal(s, "reviews", s.a.call(200, "GET", "/blog/of/me", token, "").text("data.#"), "8")
		s.byHand("UPDATE tb_blog SET create_time = '2020-01-01 00:00:00'")
		Equal(s, "the same text, much later, is a new review", s.a.publish(token, "e", "") != ids[0], true)
	})
}

func (a app) publish(token, title, images string) (id string) {
	a.t.Helper()
	return a.call(200, "POST", "/blog", token, fmt.Sprintf(`{"shopId":1,"title":%q,"images":%q,"content":"c"}`, title, images)).text("data")
}
