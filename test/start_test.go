//go:build unix

package test

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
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
	t.Parallel()
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer busy.Close()
	for setting, hint := range map[string]string{
		"CACHE_STRATEGY=fast": "CACHE_STRATEGY must be mutex", "HOT_SHOPS=a": "HOT_SHOPS", "REBUILD_DELAY=200": "REBUILD_DELAY", "REBUILD_DELAY=5s": "REBUILD_DELAY",
		"CACHE_TTL=0s": "CACHE_TTL", "ADMIN_TOKEN=a b": "ADMIN_TOKEN", "WEB_DIR=/nowhere": "WEB_DIR", "DATA_DIR=/dev/null/x": "DATA_DIR",
		"HTTP_ADDR=" + busy.Addr().String(): "HTTP_ADDR", "HTTP_ADDR=8081": "HTTP_ADDR", "HTTP_ADDR=http://localhost:8081": "no http://",
		"CACHE_WITHOUT=null,mutex": "CACHE_WITHOUT must be null, bloom", "REDIS_URL=http://:s3cret@x": "REDIS_URL",
		"MYSQL_DSN=root:s3cret@tcp(127.0.0.1:1)/db": "needs REDIS_URL",
	} {
		refuses(t, hint, settings(t, config.Stores{}, setting)...)
	}
	nobody := servers.FreeAddr()
	refuses(t, "MYSQL_DSN must look like", settings(t, config.Stores{MySQLDSN: "root:s3cret@" + nobody, RedisURL: nobody})...)
	refuses(t, "start it", settings(t, config.Stores{MySQLDSN: "root:s3cret@tcp(" + nobody + ")/db", RedisURL: nobody})...)
}

func TestWrongStoreGetsOneLine(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	refuses(t, "check the user, password", settings(t, where, "MYSQL_DSN="+strings.Replace(where.MySQLDSN, "root", "root:s3cret", 1))...)
	refuses(t, "CREATE DATABASE", settings(t, where, "MYSQL_DSN="+where.MySQLDSN+"x")...)
	refuses(t, "does not know", settings(t, where, "MYSQL_DSN="+where.MySQLDSN+"?no_such=1")...)
	refuses(t, "replica", settings(t, where, "REDIS_URL="+StartRedis(t, "--replicaof", "127.0.0.1", servers.Port(servers.FreeAddr())).Addr)...)
	locked := StartRedis(t, "--requirepass", "r#i/g@ht")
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

	right := start(t, where, `REDIS_URL="redis://:r#i/g@ht@`+locked.Addr+`/3"`, "CACHE_STRATEGY=Mutex",
		"MYSQL_DSN="+where.MySQLDSN+"?useSSL=false&serverTimezone=UTC&loc=Asia/Shanghai")
	token := right.login(phone)
	right.Kill()
	refuses(t, "password", settings(t, where, "REDIS_URL=redis://:s3cret@"+locked.Addr+"/3")...)
	Must(t, right.Restart())
	right.call(200, "GET", "/user/me", token, "") // the mistake logged nobody out
}

func TestOneDatabaseHasOneRedisAtATime(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		first := start(t, where)
		if where.MySQLDSN == "" {
			refuses(t, "another shopreview", settings(t, where)...)
			return
		}
		other := config.Stores{MySQLDSN: where.MySQLDSN, RedisURL: StartRedis(t).Addr}

		// One Redis after the other is allowed, and the first Redis must not bring back what it held.
		first.name(1)
		first.Kill()
		second := start(t, other)
		second.rename(1, "written beside another Redis")
		second.Kill()
		Equal(t, "name", start(t, where).name(1), "written beside another Redis")
	})
}

func TestRedisThatWasDownAtStartIsCheckedBeforeUse(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	a := start(t, where)
	a.rename(1, "of the first database")
	a.name(1)
	link := newProxy(t, strings.TrimPrefix(where.RedisURL, "redis://"))
	link.cut.Store(true)
	b := start(t, config.Stores{MySQLDSN: NewDatabase(t), RedisURL: link.addr})
	own := b.name(1)
	link.cut.Store(false)
	b.logged("not using Redis: .*different database")
	Equal(t, "name", b.name(1), own)
	a.Kill()
	Eventually(t, 10*time.Second, "the one that is left takes over", func() bool { return b.tryRename(2, "b").status == 200 })
	Equal(t, "name", b.name(1), own)
}

func TestFolderNamesAsPeopleHaveThem(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "我的 data #1 100%?")
	start(t, config.Stores{DataDir: `"` + dir + `"`}).name(1)
	_, err := os.Stat(filepath.Join(dir, "shopreview.db"))
	Must(t, err)
}

func TestChangedDatabaseDoesNotInheritEntries(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
