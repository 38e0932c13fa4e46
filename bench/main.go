// Command bench measures shopreview on real MySQL and Redis, which it starts on loopback ports.
// It needs mysqld, redis-server and wrk on the PATH, and nginx for the endpoints.
//
//	go run -C bench .             GET /shop/{id}, beside the peers
//	go run -C bench . lists       the first page of each list, beside the course's design
//	go run -C bench . sale        the flash sale, beside the course's design
//	go run -C bench . endpoints   every endpoint, at two sizes
package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	redislog "github.com/redis/go-redis/v9/logging"

	"shopreview/test/servers"
)

const admin = "bench-admin-token"

func main() {
	var cli struct {
		Peers     peers     `cmd:"" default:"withargs" help:"GET /shop/{id}, beside the peers."`
		Lists     lists     `cmd:"" help:"The first page of each list, beside the course's design."`
		Sale      sale      `cmd:"" help:"The flash sale, beside the course's design."`
		Endpoints endpoints `cmd:"" help:"Every endpoint, at several sizes."`
	}
	command := kong.Parse(&cli)
	for _, setting := range []string{"MYSQL_DSN", "REDIS_URL"} {
		_ = os.Unsetenv(setting) // The benchmark must never reach the user's own stores.
	}
	redis.SetLogger(&redislog.VoidLogger{})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	r := &rig{ctx: ctx}
	err := r.open()
	if err == nil {
		err = command.Run(r)
	}
	r.close()
	stop()
	command.FatalIfErrorf(err)
}

// rig is the built programs and the servers that a benchmark has started.
type rig struct {
	ctx     context.Context
	dir     string
	dsn     string
	db      *sql.DB
	started []*servers.Process
}

func (r *rig) open() (err error) {
	if r.dir, err = os.MkdirTemp("", "shopreview-bench-"); err != nil {
		return err
	}
	log.Print("building, and starting MySQL")
	if err := errors.Join(r.run(nil, "go", "build", "-C", "..", "-o", r.path("shopreview")), r.run(nil, "go", "build", "-o", r.path("peer"), "./peer")); err != nil {
		return err
	}
	mysql, err := r.keep(servers.MySQL(r.dir))
	if err != nil {
		return err
	}
	r.dsn = servers.DSN(mysql.Addr, "bench")
	if err := servers.Exec(servers.DSN(mysql.Addr, ""), "CREATE DATABASE bench"); err != nil {
		return err
	}
	r.db, err = sql.Open("mysql", r.dsn)
	return err
}

func (r *rig) close() {
	for _, process := range r.started {
		process.Kill()
	}
	_ = os.RemoveAll(r.dir)
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) keep(process *servers.Process, err error) (*servers.Process, error) {
	if err == nil {
		r.started = append(r.started, process)
	}
	return process, err
}

func (r *rig) run(env []string, program string, args ...string) error {
	cmd := exec.CommandContext(r.ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stderr, os.Stderr
	return cmd.Run()
}

// newRedis starts a Redis on the stack's configuration, and returns the settings that use it.
func (r *rig) newRedis() (env []string, err error) {
	conf, err := filepath.Abs("../deploy/redis/redis.conf")
	if err != nil {
		return nil, err
	}
	server, err := r.keep(servers.Redis(r.dir, conf))
	if err != nil {
		return nil, err
	}
	return []string{"MYSQL_DSN=" + r.dsn, "REDIS_URL=" + server.Addr, "REDIS_ADDR=" + server.Addr, "ADMIN_TOKEN=" + admin}, nil
}

func (r *rig) seed(shops, users, reviews int) error {
	env, err := r.newRedis()
	if err != nil {
		return err
	}
	return r.seedWith(env, shops, users, reviews)
}

func (r *rig) seedWith(env []string, shops, users, reviews int) error {
	err := r.run(env, r.path("shopreview"), "seed", "--shops", fmt.Sprint(shops), "--users", fmt.Sprint(users), "--reviews", fmt.Sprint(reviews))
	if err != nil || !slices.Contains(env, "MYSQL_DSN="+r.dsn) {
		return err
	}
	return servers.Exec(r.dsn, "ANALYZE TABLE tb_shop, tb_user, tb_blog") // MySQL does this by itself, a little later.
}

// megabytes is a process's resident memory.
func megabytes(process *servers.Process) (float64, error) {
	out, err := exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(process.PID())).Output()
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kilobytes / 1024, err
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// printRow prints a row of a Markdown table.
func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHead(title string, cells ...string) {
	fmt.Printf("\n%s\n\n", title)
	printRow(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}
