//go:build unix

package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"shopreview/internal/config"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

func behindNginx(t *testing.T, replicas ...string) app {
	Need(t, "nginx")
	nginx, err := servers.Nginx(t.TempDir(), Root("deploy/nginx/nginx.conf"), replicas...)
	Must(t, err)
	t.Cleanup(nginx.Kill)
	return app{nginx, t}
}

func TestNginx(t *testing.T) {
	where, _ := realStores(t)
	s := newStack(t, where)
	nginx := behindNginx(t, s.a.Addr, s.b.Addr)
	token := nginx.login(phone)
	kept := func(path, token string) bool {
		for range 3 {
			if strings.Contains(fmt.Sprint(nginx.send("GET", path, token, "").header.Values("Cache-Status")), "nginx; hit") {
				return true
			}
		}
		return false
	}
	for path, want := range map[string]bool{
		"/shop-type/list": true, "/api/shop-type/list": true, "/shop/of/type?typeId=1": false, "/api/shop/of/name?name=K": false,
		"/shop/1": false, "/blog/hot": false, "/shop/of/type?typeId=x": false, "/api/shop/of/type?typeId=x": false,
	} {
		Equal(t, path+" is kept", kept(path, ""), want)
		Equal(t, path+" is kept for a logged-in caller", kept(path, token), false)
	}

	const list = "/shop/of/type?typeId=1"
	nginx.get(list)
	nginx.rename(1, "new")
	Equal(t, "a list", nginx.get(list).text("data.0.name"), "new")
	Equal(t, "names", nginx.name(1)+nginx.name(1), "newnew")
	Equal(t, "304", nginx.send("GET", "/shop/1", "", "", "If-None-Match", nginx.shop(1).header.Get("ETag")).status, 304)
	nginx.call(413, "PUT", "/shop", admin, strings.Repeat(" ", 1<<20+1))
	Equal(t, "a lab run", nginx.call(200, "POST", "/admin/lab/outage", admin, "").text("data.#"), "2")
	s.a.logged("GET /shop/1 ")
	s.b.logged("GET /shop/1 ")

	s.a.Kill()
	Equal(t, "names from the replica that is left", nginx.name(1)+nginx.name(1), "newnew")
	for range 4 {
		nginx.rename(2, "written by the server that is left")
	}
	s.b.Kill()
	nginx.call(503, "GET", "/shop/1", "", "").within(t, 2*time.Second, 503)
}

func TestNginxSendsNoWriteTwice(t *testing.T) {
	t.Parallel()
	Need(t, "nginx")
	a := start(t, config.Stores{})
	first, second := newProxy(t, a.Addr), newProxy(t, a.Addr)
	nginx, token := behindNginx(t, first.addr, second.addr), a.login(phone)
	var sent atomic.Int64
	loseReplies := func(chunk []byte, toServer bool) bool {
		sent.Add(int64(strings.Count(string(chunk), "X-Request-Start")))
		return toServer
	}
	first.on(loseReplies)
	second.on(loseReplies)
	for _, write := range []string{"PUT /blog/like/1", "PUT /api/shop", "DELETE /admin/cache/shop/1", "POST /blog", "GET /upload/blog/delete"} {
		method, path, _ := strings.Cut(write, " ")
		nginx.call(503, method, path, token, "")
		Equal(t, write+" was sent", sent.Swap(0), 1)
	}
}

func TestPausedServerBehindNginx(t *testing.T) {
	where, _ := realStores(t)
	s := newStack(t, where)
	nginx := behindNginx(t, s.a.Addr, s.b.Addr)
	s.a.Pause()
	for _, path := range []string{"/shop/1", "/shop/1", "/admin/cache/shop/1", "/admin/cache/shop/1"} {
		nginx.send("GET", path, admin, "").within(t, 2*time.Second, 200)
	}
	Eventually(t, 10*time.Second, "a write goes to the paused server", func() bool {
		r := nginx.tryRename(1, "old")
		return r.within(t, 2*time.Second, r.status).status == 503
	})
	s.b.rename(1, "new")
	s.a.Resume()
	s.a.logged(`PUT /shop  503`)
	Equal(t, "name", nginx.name(1), "new")
}

func TestComposeFiles(t *testing.T) {
	Need(t, "docker-compose")
	for _, variant := range []string{"docker-compose.yml", "deploy/sentinel.yml", "deploy/cluster.yml", "deploy/web.yml"} {
		cmd := exec.Command("docker-compose", "-f", Root("docker-compose.yml"), "-f", Root(variant), "config", "--format", "json")
		cmd.Env = append(os.Environ(), "WEB_DIR="+t.TempDir(), "MYSQL_PORT=3307", "API_PORT=9081")
		out, err := cmd.Output()
		Must(t, err)
		services := gjson.GetBytes(out, "services")
		Equal(t, "replicas", services.Get("app.deploy.replicas").Int(), 2)
		Equal(t, "a moved port", services.Get("mysql.ports.0.published").Str, "3307")
		Equal(t, "the link in the log", services.Get("app.environment.PUBLIC_URL").Str, "http://127.0.0.1:9081")
		Equal(t, "nginx's health check ignores a proxy", strings.Contains(services.Get("nginx.healthcheck.test|@ugly").Raw, `"-Y","off"`), true)
		for name, service := range services.Map() {
			if strings.HasPrefix(service.Get("image").Str, "redis:") {
				Equal(t, name+" reads its configuration as root", service.Get("command.0").Str, "sh")
			}
			for _, port := range service.Get("ports").Array() {
				Equal(t, name+" listens on", port.Get("host_ip").Str, "127.0.0.1")
			}
			for _, mount := range service.Get(`volumes.#(type=="bind")#.source`).Array() {
				_, err := os.Stat(mount.Str)
				Must(t, err)
			}
		}
	}
}

func TestAPIFileRunsFromTopToBottom(t *testing.T) {
	Need(t, "httpyac")
	eachStack(t, func(s stack) {
		front := s.a
		if s.a != s.b {
			front = behindNginx(s.T, s.a.Addr, s.b.Addr)
		}
		text, err := os.ReadFile(Root("api.http"))
		Must(s, err)
		file := filepath.Join(s.TempDir(), "api.http")
		pasted := strings.NewReplacer("paste-the-admin-token-here", admin, "127.0.0.1:8081", front.Addr).Replace(string(text))
		Must(s, os.WriteFile(file, []byte(pasted), 0o600))
		Must(s, os.Symlink(Root("docs"), filepath.Join(filepath.Dir(file), "docs")))
		Equal(s, "a script follows a body", regexp.MustCompile(`[^%]\}\s+> \{%`).MatchString(strings.ReplaceAll(pasted, "}}", "")), false)
		for range 2 {
			// To a file, because httpyac exits before a pipe has taken all of its output.
			if out, err := exec.Command("sh", "-c", `cd "$0" && httpyac send api.http --all --json --output response >api.http.json`, filepath.Dir(file)).CombinedOutput(); err != nil {
				s.Fatalf("%v: %s", err, out)
			}
			out, err := os.ReadFile(file + ".json")
			Must(s, err)
			var want []string
			for _, request := range strings.Split(pasted, "\n###")[1:] {
				if status := regexp.MustCompile(`^.*\b(404|409)\b`).FindStringSubmatch(request); status != nil {
					want = append(want, status[1])
				} else if !strings.Contains(request, "@disabled") {
					want = append(want, "200")
				}
			}
			Equal(s, "statuses", gjson.GetBytes(out, "requests.#.response.statusCode").Raw, "["+strings.Join(want, ",")+"]")
		}
	})
}
