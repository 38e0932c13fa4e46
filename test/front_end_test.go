package test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"shopreview/internal/config"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

// Like the course's nginx, this one strips /api and adds no header.
const strippingNginx = `
events {}
http {
    access_log off;
    include upstream.conf;
    server {
        include listen.conf;
        location /api/ { proxy_pass http://app/; }
        location = /healthz { proxy_pass http://app; }
    }
}`

func TestEveryPageOfTheFrontEnd(t *testing.T) {
	t.Parallel()
	visit := func(t *testing.T, where config.Stores) {
		a := start(t, where)
		t.Run("directly", func(t *testing.T) { visitPages(app{a.Process, t}, a, "13900000001") })
		t.Run("behind nginx", func(t *testing.T) {
			Need(t, "nginx")
			conf := filepath.Join(t.TempDir(), "nginx.conf")
			Must(t, os.WriteFile(conf, []byte(strippingNginx), 0o600))
			nginx, err := servers.Nginx(t.TempDir(), conf, a.Addr)
			Must(t, err)
			t.Cleanup(nginx.Kill)
			visitPages(app{nginx, t}, a, "13900000002")
		})
	}
	Each(t, visit)
	t.Run("a learner's tables", func(t *testing.T) {
		where, _ := realStores(t)
		Must(t, servers.Exec(where.MySQLDSN, theirShops+theirReviews+theirOthers))
		visit(t, where)
	})
}

// visitPages makes the calls of each page, in the page's order. The login code is read from the log of server.
func visitPages(site, server app, phone string) {
	t, token, contentType := site.t, "", "application/json;charset=UTF-8"
	send := func(method, path, body string) reply {
		return site.send(method, "/api"+path, token, body, "Accept", axios, "Content-Type", contentType, "User-Agent", "Mozilla/5.0",
			"Referer", "http://localhost:8080/", "Sec-Fetch-Dest", "empty", "Sec-Fetch-Mode", "cors", "Sec-Fetch-Site", "same-origin")
	}
	call := func(method, path, body string) gjson.Result {
		t.Helper()
		r := send(method, path, body)
		if r.status != 200 || !r.get("success").Bool() {
			t.Fatalf("%s %s: %d %s", method, path, r.status, r.body)
		}
		return r.get("data")
	}
	get := func(path string) gjson.Result { t.Helper(); return call("GET", path, "") }

	// index.html, shop-list.html and shop-detail.html
	kind, review := get("/shop-type/list").Get("0.id").Raw, get("/blog/hot?current=1").Get("0")
	id, author, shop := review.Get("id").Raw, review.Get("userId").Raw, review.Get("shopId").Raw
	for _, sortBy := range []string{"", "comments", "score"} {
		shops := get("/shop/of/type?typeId=" + kind + "&current=1&sortBy=" + sortBy + "&x=120.149993&y=30.334229")
		get("/shop/" + shops.Get("0.id").Raw)
		get("/voucher/list/" + shops.Get("0.id").Raw)
	}

	// login.html
	Equal(t, "a visitor is sent to log in", send("GET", "/user/me", "").status, 401)
	call("POST", "/user/code?phone="+phone, "")
	token = call("POST", "/user/login", loginBody(phone, server.logged(`login code for `+phone+`: (\d{6})`))).Str

	// blog-detail.html
	get("/blog/" + id)
	get("/shop/" + shop)
	get("/blog/likes/" + id)
	me := get("/user/me").Get("id").Raw
	Equal(t, "following", get("/follow/or/not/"+author).Raw, "false")
	call("PUT", "/blog/like/"+id, "")
	Equal(t, "liked", get("/blog/"+id).Get("isLike").Raw, "true")
	call("PUT", "/follow/"+author+"/true", "")

	// other-info.html
	get("/user/" + author)
	Equal(t, "has fans", get("/user/info/"+author).Get("fans").Int() > 0, true)
	get("/blog/of/user?id=" + author + "&current=1")
	Equal(t, "following", get("/follow/or/not/"+author).Raw, "true")
	get("/follow/common/" + author)

	// blog-edit.html
	get("/shop/of/name?name=")
	Equal(t, "a search as typed", get("/shop/of/name?name=100%;").Raw, "[]")
	contentType = formType
	kept, dropped := "/imgs"+call("POST", "/upload/blog", pictureForm(pngStart)).Str, "/imgs"+call("POST", "/upload/blog", pictureForm(pngStart)).Str
	contentType = "application/json;charset=UTF-8"
	get("/upload/blog/delete?name=" + dropped)
	Equal(t, "no shop chosen", send("POST", "/blog", `{"title":"t","content":"c","images":""}`).text("errorMsg"), "请选择要关联的商户")
	mine := call("POST", "/blog", fmt.Sprintf(`{"title":"H&M","content":"<b>","images":%q,"shopId":%s}`, kept, shop)).Raw
	Equal(t, "the picture", server.send("GET", kept, "", "").body, pngStart)
	Equal(t, "markup", get("/blog/"+mine).Get("content").Str, "&lt;b&gt;")

	// info.html
	Equal(t, "followees", get("/user/info/"+me).Get("followee").Raw, "1")
	Equal(t, "my review", get("/blog/of/me").Get("0.title").Str, "H&M")
	feed := get(fmt.Sprint("/blog/of/follow?lastId=", time.Now().UnixMilli()+1))
	Equal(t, "the feed", feed.Get("list.0.userId").Raw, author)
	get("/blog/of/follow?lastId=" + feed.Get("minTime").Raw)
	call("POST", "/user/logout", "")
}
