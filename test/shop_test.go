package test

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

func TestBadInputNamesTheFieldAndChangesNothing(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		before := s.a.get("/shop/1").body
		for body, field := range map[string]string{
			``: "body", `null`: "body", `[1]`: "body", `{"id":1,`: "body", `{"id":1,"name":"x"} {}`: "body", "{\"id\":1,\"name\":\"\xd0\xc2\"}": "body",
			`{"name":"x"}`: "id", `{"id":-1}`: "id", `{"id":"one"}`: "id", `{"id":1,"sold":""}`: "sold", `{"id":1,"x":"NaN"}`: "x",
			"{\"id\":1}\n\n> {% client.log(1) %}": "body", `{"id":9223372036854775808}`: "id",
			`{"id":1,"sold":1,"sold":2}`: "body", `{"id":1,"name":"\ud83d"}`: "body",
			`{"id":1,"title":"x"}`: "title", `{"id":1,"name":" "}`: "name", `{"id":1,"name":7}`: "name", `{"id":1,"name":"a\u0000b"}`: "name",
			`{"id":1,"name":"` + strings.Repeat("长", 129) + `"}`: "name", `{"id":1,"address":"a\nb"}`: "address",
			`{"id":1,"name":"x","typeId":99}`: "typeId", `{"id":1,"x":-1}`: "x", `{"id":1,"y":91}`: "y", `{"id":1,"x":1e999}`: "x",
			`{"id":1,"sold":4294967296}`: "sold", `{"id":1,"score":4.5}`: "score", `{"id":1,"score":51}`: "score", `{"id":1,"avgPrice":-1}`: "avgPrice",
		} {
			message := s.a.call(400, "PUT", "/shop", admin, body).text("errorMsg")
			Equal(s, body+" names "+field+" in "+message, strings.HasPrefix(message, field+" "), true)
		}
		Equal(s, "an optional field", s.a.call(400, "PUT", "/shop", admin, `{"id":1,"x":[]}`).text("errorMsg"), "x must be a number")
		Equal(s, "an element", s.a.call(400, "POST", "/admin/cache/warm", admin, `{"ids":[1,"x"]}`).text("errorMsg"), "ids.1 must be a whole number, 0 or more")
		s.a.call(413, "PUT", "/shop", admin, `{"id":1,"name":"`+strings.Repeat("x", 65<<10)+`"}`)
		s.a.call(404, "PUT", "/shop", admin, `{"id":9999,"name":"x"}`)
		s.a.call(404, "PUT", "/shop", admin, `{"id":0,"name":"x"}`)
		s.a.call(404, "PUT", "/shop", admin, `{"id":9999}`)
		Equal(s, "message", s.a.call(400, "POST", "/shop", admin, `{"id":1,"name":"x"}`).text("errorMsg"), "typeId is required")
		for _, token := range []string{"", "wrong", s.a.login("13800000001")} {
			message := s.a.call(401, "PUT", "/shop", token, `{"id":1,"name":"x"}`).text("errorMsg")
			Equal(s, "says where the token is", strings.Contains(message, "ADMIN_TOKEN"), true)
		}
		Equal(s, "the shop", s.b.get("/shop/1").body, before)
		s.a.call(404, "GET", "/shop/121", "", "")

		for path, field := range map[string]string{
			"/shop/abc": "id", "/shop/-1": "id", "/shop/1%20OR%201=1": "id", "/shop/9223372036854775808": "id",
			"/shop/of/type": "typeId", "/shop/of/type?typeId=1&current=0": "current", "/shop/of/type?typeId=1&current=1001": "current",
			"/shop/of/type?typeId=1&x=120": "y", "/shop/of/type?typeId=1&x=NaN&y=1": "x", "/shop/of/type?typeId=1&sortBy=name": "sortBy",
			"/shop/of/name?name=%ff": "name", "/shop/of/name?name=50%": "query",
		} {
			Equal(s, path+" names "+field, strings.HasPrefix(s.a.call(400, "GET", path, "", "").text("errorMsg"), field+" "), true)
		}
	})
}

func TestPartialUpdate(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		before := s.a.get("/shop/1")
		s.a.call(200, "PUT", "/shop", "Bearer "+admin, `{"id":1,"name":null,"sold":0,"area":"","x":0}`)
		s.a.call(200, "PUT", "/shop", admin, `{"id":1}`)
		after := s.b.get("/shop/1")
		Equal(s, "written", after.get("[data.sold,data.area,data.x]").Raw, `[0,"",0]`)
		Equal(s, "kept", after.get("[data.name,data.score,data.y]").Raw, before.get("[data.name,data.score,data.y]").Raw)

		s.a.call(200, "PUT", "/shop", admin, `{"id":"1","avgPrice":"80","sold":80.0,"score":" ４５ ","y":"30.5"}`)
		Equal(s, "numbers as people type them", s.b.get("/shop/1").get("[data.avgPrice,data.sold,data.score,data.y]").Raw, `[80,80,45,30.5]`)

		s.a.call(200, "PUT", "/shop", admin, `{"ID":1,"avg_price":81,"SOLD":82}`)
		Equal(s, "names as people type them", s.b.get("/shop/1").get("[data.avgPrice,data.sold]").Raw, `[81,82]`)

		s.a.call(200, "PUT", "/shop", admin, before.get("data").Raw)
		Equal(s, "sent back as read", s.b.get("/shop/1").text("data.sold"), before.text("data.sold"))

		id := s.a.call(200, "POST", "/shop", admin, newShop).text("data")
		Equal(s, "defaults", s.b.get("/shop/"+id).get("[data.sold,data.comments,data.score,data.area]").Raw, `[0,0,0]`)
	})
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"id":1,"name":"记事本"}`)
		for body, name := range map[string]string{
			"\ufeff{\r\n\"id\": 1,\r\n\"name\": \" 🍜 面馆\u3000\"\r\n}\r\n": "🍜 面馆", utf16: "记事本",
			`{"id":1,"name":"'; DROP TABLE tb_shop; -- ? \\ <b>"}`: `'; DROP TABLE tb_shop; -- ? \ <b>`,
		} {
			s.a.call(200, "PUT", "/shop", admin, body)
			Equal(s, "name", s.b.name(1), name)
		}
		s.a.rename(1, "a name that no search below finds")
		s.a.rename(2, `100%_!\真`)
		for text, found := range map[string]int{`%`: 1, `_`: 1, `!\真`: 1, `%真`: 0, ` 100% `: 1, `' OR ''='`: 0, "": 10, "x\nFORGED": 0} {
			Equal(s, "found by "+text, len(s.b.get("/shop/of/name?name="+url.QueryEscape(text)).get("data").Array()), found)
		}
		s.b.logged(`x\\nFORGED`)
		Equal(s, "a forged log line", strings.Contains(s.b.Output(), "\nFORGED"), false)
	})
}

func (a app) allPages(path string) (rows []gjson.Result) {
	for page := 1; ; page++ {
		found := a.get(fmt.Sprint(path, "&current=", page)).get("data").Array()
		if rows = append(rows, found...); len(found) == 0 {
			return rows
		}
	}
}

func metres(shop gjson.Result, x, y float64) float64 {
	const radian = math.Pi / 180
	x2, y2 := shop.Get("x").Num, shop.Get("y").Num
	return 6372797.56 * math.Acos(math.Sin(y*radian)*math.Sin(y2*radian)+math.Cos(y*radian)*math.Cos(y2*radian)*math.Cos((x-x2)*radian))
}

func TestListsAgreeWithASortInGo(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		Equal(s, "types", s.a.get("/shop-type/list").get("data.#.sort").Raw, "[1,2,3,4,5,6,7,8,9,10]")
		Equal(s, "a page", len(s.a.get("/shop/of/type?typeId=10&sortBy=&x=&y=").get("data").Array()), 5)
		Equal(s, "no shops", s.a.get("/shop/of/type?typeId=99").get("data").Raw, "[]")
		all := s.a.allPages("/shop/of/type?typeId=1")
		Equal(s, "shops of type 1", len(all), 12)
		ids := func(shops []gjson.Result) (list string) {
			for _, shop := range shops {
				list += shop.Get("id").Raw + " "
			}
			return list
		}
		for _, at := range [][2]float64{{120.149993, 30.334229}, {120.19, 30.36}, {-70, 89.99}, {}} {
			for _, sortBy := range []string{"", "comments", "score"} {
				want, path := slices.Clone(all), "/shop/of/type?typeId=1&sortBy="+sortBy
				key := func(shop gjson.Result) float64 { return -shop.Get(sortBy).Num }
				if at[0] != 0 {
					path += fmt.Sprint("&x=", at[0], "&y=", at[1])
					want = slices.DeleteFunc(want, func(shop gjson.Result) bool { return metres(shop, at[0], at[1]) > 5000 })
					if sortBy == "" {
						key = func(shop gjson.Result) float64 { return metres(shop, at[0], at[1]) }
					}
				}
				slices.SortStableFunc(want, func(a, b gjson.Result) int { return cmp.Compare(key(a), key(b)) })
				got := s.b.allPages(path)
				Equal(s, path, ids(got), ids(want))
				for _, shop := range got {
					Equal(s, "distance", at[0] == 0 && !shop.Get("distance").Exists() || math.Abs(shop.Get("distance").Num-metres(shop, at[0], at[1])) < 1, true)
				}
			}
		}
		Equal(s, "vouchers", s.a.get("/voucher/list/1").get("data.0.shopId").Raw, "1")
		s.byHand("UPDATE tb_voucher SET status = 2")
		Eventually(s, time.Second, "the vouchers are withdrawn", func() bool { return s.a.get("/voucher/list/1").get("data").Raw == "[]" })
	})
}

func TestRepliesCarryTheCurrentDate(t *testing.T) {
	t.Parallel()
	a := start(t, config.Stores{DataDir: t.TempDir()})
	dates := map[time.Time]bool{}
	Eventually(t, 10*time.Second, "the date moves on", func() bool {
		sent := time.Now().Truncate(time.Second)
		header := a.get("/shop/1").header
		date, err := http.ParseTime(header.Get("Date"))
		if err != nil || len(header["Date"]) != 1 || date.Before(sent) || date.After(time.Now()) {
			t.Fatalf("a request sent at %v got the dates %q", sent, header["Date"])
		}
		dates[date] = true
		return len(dates) > 1
	})
}

func TestBrowserRevalidates(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		first := s.a.get("/shop/1")
		etag := first.header.Get("ETag")
		Equal(s, "Cache-Control", first.header.Get("Cache-Control"), "no-cache")
		Equal(s, "Cache-Control with a token", s.a.call(200, "GET", "/user/me", s.a.login(phone), "").header.Get("Cache-Control"), "no-store")
		Equal(s, "HEAD", s.b.send("HEAD", "/shop/1", "", "").header.Get("ETag"), etag)
		same := s.b.send("GET", "/shop/1", "", "", "If-None-Match", `"other", W/`+etag)
		Equal(s, "unchanged", fmt.Sprint(same.status, same.body), "304")
		s.a.rename(1, "changed")
		Equal(s, "changed", s.b.send("GET", "/shop/1", "", "", "If-None-Match", etag).text("data.name"), "changed")
		Equal(s, "absent", s.b.send("GET", "/shop/0", "", "", "If-None-Match", "*").status, 404)
	})
}
