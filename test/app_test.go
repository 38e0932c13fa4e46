package test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/glebarez/sqlite"
	"github.com/redis/go-redis/v9"

	"shopreview/internal/config"
	"shopreview/internal/redisconn"
	"shopreview/service/cache"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

func TestMain(m *testing.M) {
	for _, setting := range []string{"MYSQL_DSN", "REDIS_URL", "ADMIN_TOKEN", "CACHE_STRATEGY", "CACHE_WITHOUT", "UPLOAD_DIR", "HOT_SHOPS", "REBUILD_DELAY", "WEB_DIR"} {
		_ = os.Unsetenv(setting) // the tests must never reach the user's own stores
	}
	Main(m)
}

const admin = "the-admin-token"

func build(name string, flags ...string) (string, error) {
	// go test reuses a passing result until a file that the test looked at changes.
	for _, pattern := range []string{"*.go", "*/*.go", "*/*/*.go", "migrations/*/*", "lab/page/*", "service/*/*.lua", "deploy/*/*", "api.http"} {
		files, _ := filepath.Glob(Root(pattern))
		for _, file := range files {
			_, _ = os.Stat(file)
		}
	}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race") // Under go test -race, the servers look for races too.
	}
	binary := filepath.Join(Dir(), name+".exe")
	if out, err := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, flags, []string{"shopreview"})...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
}

// removal replaces the lines of one guard or technique.
type removal struct{ file, old, replacement string }

// buildWithout builds the program from a copy of the source with the removals made. Each is in a different file.
func buildWithout(t *testing.T, removals ...removal) string {
	replace, overlay := map[string]string{}, filepath.Join(t.TempDir(), "overlay.json")
	for _, r := range removals {
		original, changed := Root(r.file), filepath.Join(t.TempDir(), filepath.Base(r.file))
		source, err := os.ReadFile(original)
		Must(t, err)
		if n := strings.Count(string(source), r.old); n != 1 || replace[original] != "" {
			t.Fatalf("%s has %q in %d places, or is changed twice", r.file, r.old, n)
		}
		Must(t, os.WriteFile(changed, []byte(strings.Replace(string(source), r.old, r.replacement, 1)), 0o600))
		replace[original] = changed
	}
	encoded, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	Must(t, err)
	Must(t, os.WriteFile(overlay, encoded, 0o600))
	binary, err := build("mutant-"+rand.Text(), "-overlay", overlay, "-ldflags=-s -w")
	Must(t, err)
	t.Cleanup(func() { _ = os.Remove(binary) })
	return binary
}

// mutant is buildWithout for one removal.
func mutant(t *testing.T, file, old, replacement string) string {
	return buildWithout(t, removal{file: file, old: old, replacement: replacement})
}

var buildOnce = sync.OnceValues(func() (string, error) { return build("shopreview", "-ldflags=-s -w") })

func binary(t *testing.T) string {
	path, err := buildOnce()
	Must(t, err)
	return path
}

func settings(t *testing.T, where config.Stores, more ...string) []string {
	if where.DataDir == "" {
		where.DataDir = t.TempDir()
	}
	return append([]string{"MYSQL_DSN=" + where.MySQLDSN, "REDIS_URL=" + where.RedisURL, "DATA_DIR=" + where.DataDir, "ADMIN_TOKEN=" + admin}, more...)
}

// app is a running replica, or nginx in front of some.
type app struct {
	*servers.Process
	t *testing.T
}

func start(t *testing.T, where config.Stores, env ...string) app {
	return startBinary(t, binary(t), where, env...)
}

func startBinary(t *testing.T, binary string, where config.Stores, env ...string) app {
	t.Helper()
	process, err := servers.App(binary, settings(t, where, env...)...)
	Must(t, err)
	t.Cleanup(func() {
		process.Kill()
		if _, race, found := strings.Cut(process.Output(), "WARNING: DATA RACE"); found {
			t.Errorf("the server has a data race: %.3000s", race)
		}
	})
	return app{process, t}
}

// command runs the program to its end.
func command(t *testing.T, env []string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var out, errOut strings.Builder
	cmd := exec.CommandContext(ctx, binary(t), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = slices.Concat(os.Environ(), []string{"HTTP_ADDR=127.0.0.1:0"}, env), &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

// stack is two replicas on real stores. On the embedded ones, a and b are one process.
type stack struct {
	*testing.T
	where config.Stores
	a, b  app
	redis redis.UniversalClient
}

func newStack(t *testing.T, where config.Stores, env ...string) stack {
	s := stack{T: t, where: where, a: start(t, where, env...)}
	url := where.RedisURL
	if s.b = s.a; where.MySQLDSN != "" {
		s.b = start(t, where, env...)
	} else {
		url = "127.0.0.1:" + s.a.logged(`redis-cli -p (\d+)`)
	}
	var err error
	s.redis, err = redisconn.Dial(url)
	Must(t, err)
	t.Cleanup(func() { _ = s.redis.Close() })
	return s
}

func eachStack(t *testing.T, test func(stack), env ...string) {
	Each(t, func(t *testing.T, where config.Stores) { test(newStack(t, where, env...)) })
}

func realStores(t *testing.T, redisArgs ...string) (config.Stores, *servers.Process) {
	dsn, server := NewDatabase(t), StartRedis(t, redisArgs...)
	return config.Stores{MySQLDSN: dsn, RedisURL: "redis://" + server.Addr}, server
}

func (s stack) either(i int) app { return []app{s.a, s.b}[i%2] }

func (s stack) exists(key string) bool { return s.redis.Exists(s.Context(), key).Val() == 1 }

// logged waits for a line of the log, and returns the last match's group.
func (a app) logged(pattern string) string {
	a.t.Helper()
	var found [][]string
	Eventually(a.t, 15*time.Second, "a log line like "+pattern, func() bool {
		found = regexp.MustCompile(pattern).FindAllStringSubmatch(a.Output(), -1)
		return found != nil
	})
	last := found[len(found)-1]
	return last[len(last)-1]
}

// wholeLog returns the log when every line so far has come through its pipe.
func (a app) wholeLog() string {
	a.t.Helper()
	mark := "/mark-" + rand.Text()
	Eventually(a.t, 10*time.Second, "the log catches up", func() bool {
		a.send("GET", mark, "", "")
		return strings.Contains(a.Output(), mark)
	})
	return a.Output()
}

// sqlDuring counts the SQL lines in the logs, as a learner does.
func (s stack) sqlDuring(work func()) int {
	count := func() (lines int) {
		cache.WaitForCopies(time.Now()) // A learner is slower than the local tier.
		for _, a := range slices.Compact([]app{s.a, s.b}) {
			lines += strings.Count(a.wholeLog(), " SQL ")
		}
		return lines
	}
	before := count()
	work()
	return count() - before
}

// sqlOf connects to the database behind the server's back.
func sqlOf(t *testing.T, where config.Stores) *sql.DB {
	driver, dsn := "mysql", where.MySQLDSN+"?multiStatements=true"
	if where.MySQLDSN == "" {
		driver, dsn = sqlite.DriverName, filepath.Join(where.DataDir, "shopreview.db")+"?_pragma=busy_timeout(2000)"
	}
	db, err := sql.Open(driver, dsn)
	Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// byHand runs SQL as a learner does in an SQL client.
func (s stack) byHand(statement string) {
	s.Helper()
	_, err := sqlOf(s.T, s.where).Exec(statement)
	Must(s, err)
}

func direct(t *testing.T, server *servers.Process) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: server.Addr})
	t.Cleanup(func() { _ = client.Close() })
	return client
}
