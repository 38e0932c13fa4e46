package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

const axios = "application/json, text/plain, */*"

func TestWhoGetsWhichDialect(t *testing.T) {
	t.Parallel()
	a := start(t, config.Stores{})
	for caller, c := range map[string]struct {
		status  int
		headers []string
	}{
		"a page on localhost":      {200, []string{"Sec-Fetch-Dest", "empty"}},
		"a page on a phone":        {200, []string{"Referer", "http://shop.test/", "Accept", axios}},
		"a page without a Referer": {200, []string{"User-Agent", "Mozilla/5.0", "Accept", axios}},
		"curl":                     {404, nil},
		"axios in Node":            {404, []string{"User-Agent", "axios/1", "Accept", axios}},
		"PowerShell":               {404, []string{"User-Agent", "Mozilla/5.0 WindowsPowerShell/5.1"}},
		"the address bar":          {404, []string{"Sec-Fetch-Dest", "document"}},
		"a picture on a phone":     {404, []string{"Referer", "http://shop.test/", "Accept", "image/webp,*/*"}},
		"the lab":                  {404, []string{"Sec-Fetch-Dest", "empty", "X-Dialect", "plain"}},
	} {
		for _, path := range []string{"/shop/0", "/no/such/route"} {
			Equal(t, caller+" at "+path, a.send("GET", path, "", "", c.headers...).status, c.status)
		}
	}
}

func TestFrontEndDialect(t *testing.T) {
	t.Parallel()
	pages := t.TempDir()
	for _, name := range []string{"index.html", "login.html", ".secret"} {
		Must(t, os.WriteFile(filepath.Join(pages, name), []byte("page "+name), 0o600))
	}
	a := start(t, config.Stores{}, "WEB_DIR="+pages)
	token := a.login(phone)
	for _, c := range [][4]string{
		{"GET", "/shop/0", "", "店铺不存在！"},
		{"GET", "/blog/0", "", "笔记不存在！"},
		{"GET", "/shop/undefined", "", "链接有误"},
		{"GET", "/no/such/route", "", "没有这个功能"},
		{"GET", "/upload/blog/delete?name=x", "", "错误的文件名称"},
		{"PUT", "/follow/999/true", "", "用户不存在"},
		{"POST", "/user/code?phone=1", "", "手机号格式错误！"},
		{"POST", "/user/login", loginBody(phone, "1"), "验证码错误或已过期"},
		{"POST", "/user/login", `{"phone":"` + phone + `","password":"p"}`, "请先获取验证码"},
		{"POST", "/blog", `{"images":""}`, "请选择要关联的商户"},
		{"POST", "/blog", `{"shopId":1,"title":" "}`, "请填写标题"},
		{"POST", "/blog", `{"shopId":1,"title":"t","content":"` + strings.Repeat("长", 2049) + `"}`, "正文太长，请缩短到 2048 字以内"},
		{"POST", "/blog", `{"shopid2":1}`, "提交的内容有误"},
	} {
		r := a.call(200, c[0], "/api"+c[1], token, c[2])
		Equal(t, c[1]+" gave "+r.body, strings.HasPrefix(r.body, `{"success":false,"errorMsg":"`+c[3]), true)
	}
	for path, want := range map[string]string{"/user/999": `{"success":true}`, "/user/info/999": `{"success":true}`, "/shop/1": a.get("/shop/1").body} {
		Equal(t, path, a.call(200, "GET", "/api"+path, token, "").body, want)
	}
	Equal(t, "no id", a.call(200, "PUT", "/api/shop", admin, `{}`).text("errorMsg"), "店铺id不能为空")
	a.call(401, "GET", "/api/user/me", "", "")

	const title, content = "H&M旁 人均<50 >_<", "<img src=x onerror=alert(1)> &amp;\nb<br/>c"
	id := a.call(200, "POST", "/api/blog", token, fmt.Sprintf(`{"shopId":1,"title":%q,"content":%q}`, title, content)).text("data")
	Equal(t, "plain", a.get("/blog/"+id).text("data.content"), content)
	fan := a.login("13800000002")
	a.call(200, "PUT", "/follow/13/true", fan, "")
	for _, c := range [][3]string{
		{"/blog/" + id, "data", title},
		{"/blog/of/shop?id=1", "data.0", title},
		{"/blog/of/follow", "data.list.0", title},
		{"/blog/of/user?id=13", "data.0", "H&amp;M旁 人均&lt;50 &gt;_&lt;"},
	} {
		for _, r := range []reply{a.send("GET", "/api"+c[0], fan, ""), a.send("GET", c[0], fan, "", "Sec-Fetch-Dest", "empty")} {
			Equal(t, c[0], r.text(c[1]+".title")+r.text(c[1]+".content"), c[2]+"&lt;img src=x onerror=alert(1)&gt; &amp;amp;<br>b<br>c")
		}
	}

	for path, want := range map[string]string{"/": "page index.html", "/index.html": "page index.html", "/login.html": "page login.html"} {
		r := a.send("GET", path, "", "")
		Equal(t, path, fmt.Sprint(r.status, " ", r.body), "200 "+want)
	}
	for _, path := range []string{"/.secret", "/missing.html", "/../" + filepath.Base(pages) + "/login.html"} {
		Equal(t, path, a.send("GET", path, "", "").status, 404)
	}
}
