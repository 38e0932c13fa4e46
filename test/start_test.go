//go:build unix

package test

import (
	"bytes"
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"shopreview/internal/config"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

// refuses checks that the program exits with one line, which has the hint and no password.
func refuses(t *testing.T, hint string, env ...string) {
	t.Helper()
	_, stderr, err := command(t, env)
	if err == nil || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, hint) || strings.Contains(stderr, "s3cret") {
		t.Errorf("%v: got %v and %q, want one line with %q", env, err, stderr, hint)
	}
}

func TestBadSettingGetsOneLine(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer busy.Close()
	for setting, hint := range map[string]string{
		"CACHE_STRATEGY=fast": "CACHE_STRATEGY must be mutex", "HOT_SHOPS=a": "HOT_SHOPS", "REBUILD_DELAY=200": "REBUILD_DELAY", "REBUILD_DELAY=5s": "REBUILD_DELAY",
		"CACHE_TTL=0s": "CACHE_TTL", "ADMIN_TOKEN=a b": "ADMIN_TOKEN", "WEB_DIR=/nowhere": "WEB_DIR", "DATA_DIR=/dev/null/x": "DATA_DIR",
		"HTTP_ADDR=" + busy.Addr().String(): "HTTP_ADDR", "HTTP_ADDR=8081": "HTTP_ADDR", "REDIS_URL=http://:s3cret@x": "REDIS_URL",
		"MYSQL_DSN=root:s3cret@tcp(127.0.0.1:1)/db": "needs REDIS_URL",
	} {
		refuses(t, hint, settings(t, config.Stores{}, setting)...)
	}
	nobody := servers.FreeAddr()
	refuses(t, "MYSQL_DSN must look like", settings(t, config.Stores{MySQLDSN: "mysql://root:s3cret@localhost/db", RedisURL: nobody})...)
	refuses(t, "start it", settings(t, config.Stores{MySQLDSN: "root:s3cret@tcp(" + nobody + ")/db", RedisURL: nobody})...)
}

func TestWrongStoreGetsOneLine(t *testing.T) {
	where, _ := realStores(t)
	refuses(t, "check the user, password", settings(t, where, "MYSQL_DSN="+strings.Replace(where.MySQLDSN, "root", "root:s3cret", 1))...)
	refuses(t, "CREATE DATABASE", settings(t, where, "MYSQL_DSN="+where.MySQLDSN+"x")...)
	locked := StartRedis(t, "--requirepass", "right")
	refuses(t, "password", settings(t, where, "REDIS_URL=redis://:s3cret@"+locked.Addr)...)
	refuses(t, "password", settings(t, where, "REDIS_URL="+locked.Addr)...)
	refuses(t, "Cluster", settings(t, where, "REDIS_URL="+StartRedis(t, "--cluster-enabled", "yes").Addr)...)

	old, mysql, _ := throughProxies(t, where)
	mysql.on(func(chunk []byte, toServer bool) bool {
		if i := bytes.Index(chunk, []byte("VERSION()")); i >= 0 && toServer {
			copy(chunk[i:], "'5.7.44' ")
		}
		return true
	})
	refuses(t, "MySQL 8 or later", settings(t, old)...)

	right := start(t, where, "REDIS_URL=redis://:right@"+locked.Addr+"/3")
	token := right.login(phone)
	right.Kill()
	refuses(t, "password", settings(t, where, "REDIS_URL=redis://:s3cret@"+locked.Addr+"/3")...)
	Must(t, right.Restart())
	right.call(200, "GET", "/user/me", token, "") // the mistake logged nobody out
}

func TestDatabaseIsNotSharedWithoutItsRedis(t *testing.T) {
	Each(t, func(t *testing.T, where config.Stores) {
		first := start(t, where)
		if where.MySQLDSN == "" {
			refuses(t, "another shopreview", settings(t, where)...)
			return
		}
		other := config.Stores{MySQLDSN: where.MySQLDSN, RedisURL: StartRedis(t).Addr}
		refuses(t, "same REDIS_URL", settings(t, other)...)

		// One after the other is allowed, and the first Redis must not bring back what it held.
		first.name(1)
		first.Kill()
		second := start(t, other)
		second.rename(1, "written beside another Redis")
		second.Kill()
		Equal(t, "name", start(t, where).name(1), "written beside another Redis")
	})
}

func TestOtherRedisThatWasDownAtStartIsNotUsed(t *testing.T) {
	where, _ := realStores(t)
	a, other := start(t, where), StartRedis(t)
	other.Kill()
	b := start(t, where, "REDIS_URL="+other.Addr)
	Must(t, other.Restart())
	time.Sleep(3 * time.Second)
	b.name(1)
	a.rename(1, "new")
	Equal(t, "name", b.name(1), "new")
	b.logged("not using Redis: .*same REDIS_URL")
	a.Kill()
	Eventually(t, 10*time.Second, "the one that is left takes over", func() bool { return b.tryRename(1, "b").status == 200 })
}

func TestChangedDatabaseDoesNotInheritEntries(t *testing.T) {
	where, _ := realStores(t)
	s := newStack(t, where)
	s.a.rename(1, "of the first database")
	token := s.a.login(phone)
	s.a.name(1)
	s.redis.Set(t.Context(), "someone:else", "1", 0)
	where.MySQLDSN = NewDatabase(t)
	refuses(t, "different database", settings(t, where)...)
	s.a.Kill()
	s.b.Kill()
	a := start(t, where)
	Equal(t, "the old name", a.name(1) == "of the first database", false)
	a.call(401, "GET", "/user/me", token, "")
	Equal(t, "another program's key", s.exists("someone:else"), true)
}

func TestReplicasStartTogetherAndShareAToken(t *testing.T) {
	where, _ := realStores(t)
	program, env := binary(t), settings(t, where, "ADMIN_TOKEN=", "HOT_SHOPS=2")
	replicas, failures := make([]*servers.Process, 4), make([]error, 4)
	Together(len(replicas), func(i int) { replicas[i], failures[i] = servers.App(program, env...) })
	for i, process := range replicas {
		t.Cleanup(process.Kill)
		Must(t, failures[i])
	}
	token := app{replicas[0], t}.logged(`admin token: (\w{26})`)
	for i, process := range replicas {
		Equal(t, "new id", app{process, t}.call(200, "POST", "/shop", token, newShop).text("data"), fmt.Sprint(121+i))
	}
}

func TestRestartKeepsDataAndFinishesRequests(t *testing.T) {
	Each(t, func(t *testing.T, where config.Stores) {
		a := start(t, where, "ADMIN_TOKEN=", "REBUILD_DELAY=500ms", "HOT_SHOPS=2")
		token := a.logged(`/lab#token=(\w+)`)
		a.get("/readyz")
		a.call(200, "PUT", "/shop", token, `{"id":1,"name":"kept"}`)
		slow := make(chan reply)
		go func() { slow <- a.shop(1) }()
		a.logged("SELECT .* = 1 ")
		Equal(t, "exit code", a.Stop(syscall.SIGTERM), 0)
		Equal(t, "the request in progress", (<-slow).text("data.name"), "kept")

		a = start(t, where, "ADMIN_TOKEN=")
		Equal(t, "name", a.name(1), "kept")
		a.name(2)
		Equal(t, "no longer hot", a.call(200, "GET", "/admin/cache/shop/2", token, "").get("data.ttlMs").Int() > time.Minute.Milliseconds(), true)
	})
}

func TestSeedCommand(t *testing.T) {
	Each(t, func(t *testing.T, where config.Stores) {
		if where.MySQLDSN != "" {
			start(t, where).call(404, "GET", "/shop/2500", "", "")
		}
		for range 2 {
			_, progress, err := command(t, settings(t, where), "seed", "--shops", "2500", "--users", "40", "--reviews", "90")
			if err != nil {
				t.Fatal(err, progress)
			}
		}
		a := start(t, where)
		a.get("/shop/2500")
		Equal(t, "author", a.get("/blog/90").text("data.name") != "", true)
		Equal(t, "next id", a.call(200, "POST", "/shop", admin, newShop).text("data"), "2501")
	})
}
