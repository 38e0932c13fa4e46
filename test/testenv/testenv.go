// Package testenv gives a test its stores in one line.
//
// A test that needs a program, such as mysqld, is skipped if that is not on the PATH. Under CI it fails.
package testenv

import (
	"crypto/rand"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	redislog "github.com/redis/go-redis/v9/logging"

	"shopreview/internal/config"
	"shopreview/test/servers"
)

var (
	scratch string
	mysql   *servers.Process
)

// Main is a package's TestMain.
func Main(m *testing.M) {
	redis.SetLogger(&redislog.VoidLogger{})
	// Most tests spend their time waiting for a server, so more of them can run together than there are cores.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.NumCPU()))) // A value on the command line is read later, and wins.
	scratch, _ = os.MkdirTemp("", "shopreview-")
	defer os.RemoveAll(scratch)
	m.Run()
	if mysql != nil {
		mysql.Kill()
	}
}

// Dir is a folder that lasts until the package's last test ends.
func Dir() string { return scratch }

// Root returns the path of a file of the project.
func Root(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", name)
}

// Need skips the test unless the program is installed.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", program)
	} else if err != nil {
		t.Skipf("%s is not on the PATH", program)
	}
}

var startMySQL = sync.OnceValue(func() (err error) {
	// The tests share this server, so it has MySQL's usual 151 connections for each test that can run at the same time.
	together, _ := strconv.Atoi(flag.Lookup("test.parallel").Value.String())
	mysql, err = servers.MySQL(scratch, "--skip-log-bin", "--innodb-flush-log-at-trx-commit=2", "--max-connect-errors=100000",
		"--max-connections="+strconv.Itoa(151*together))
	return err
})

// NewDatabase returns the DSN of a new, empty MySQL database.
func NewDatabase(t testing.TB) string {
	t.Helper()
	Need(t, "mysqld")
	Must(t, startMySQL())
	name := "t_" + strings.ToLower(rand.Text())
	Must(t, servers.Exec(servers.DSN(mysql.Addr, ""), "CREATE DATABASE "+name))
	return servers.DSN(mysql.Addr, name)
}

// StartRedis starts a server on the stack's own configuration file, with args on top.
func StartRedis(t testing.TB, args ...string) *servers.Process {
	t.Helper()
	Need(t, "redis-server")
	// Included rather than named first, because a sentinel makes a server rewrite the file it started from.
	server, err := servers.Redis(t.TempDir(), append([]string{"--include", Root("deploy/redis/redis.conf")}, args...)...)
	Must(t, err)
	t.Cleanup(server.Kill)
	return server
}

// Each runs a test on the embedded stores, and on real MySQL and Redis.
func Each(t *testing.T, test func(*testing.T, config.Stores)) {
	t.Run("embedded", func(t *testing.T) { test(t, config.Stores{DataDir: t.TempDir()}) })
	t.Run("real", func(t *testing.T) {
		test(t, config.Stores{MySQLDSN: NewDatabase(t), RedisURL: "redis://" + StartRedis(t).Addr})
	})
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if got is not want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Within reports whether the condition comes true in time.
func Within(limit time.Duration, condition func() bool) bool {
	for giveUp := time.Now().Add(limit); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			return false
		}
	}
	return true
}

// Eventually ends the test unless the condition comes true in time.
func Eventually(t testing.TB, within time.Duration, what string, condition func() bool) {
	t.Helper()
	if !Within(within, condition) {
		t.Fatalf("not within %v: %s", within, what)
	}
}

// Together runs n calls at the same time, and waits for them.
func Together(n int, call func(i int)) {
	var calls sync.WaitGroup
	start := make(chan struct{})
	for i := range n {
		calls.Go(func() { <-start; call(i) })
	}
	close(start)
	calls.Wait()
}
