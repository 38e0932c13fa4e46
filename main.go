// Command shopreview is a shop-review backend that shows how to cache with Redis.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	redislog "github.com/redis/go-redis/v9/logging"

	"shopreview/handler"
	"shopreview/internal/config"
	"shopreview/internal/lab"
	"shopreview/internal/logging"
	"shopreview/internal/metrics"
	"shopreview/internal/seed"
	"shopreview/internal/stores"
	"shopreview/repo"
	"shopreview/service"
	"shopreview/service/cache"
)

type commands struct {
	config.Stores `group:"Stores"`
	config.Server `group:"Server"`

	Serve struct{} `cmd:"" default:"1" help:"Run the server. This is the default."`
	Lab   struct {
		Experiment string `arg:"" optional:"" help:"One of ${experiments}. Without it, all."`
		JSON       bool   `help:"Print a JSON array with a row per variant."`
	} `cmd:"" help:"See each cache problem happen, then see it cured."`
	Seed struct {
		Shops   uint32 `placeholder:"N" help:"Add shops until the last id is N."`
		Users   uint32 `placeholder:"N" help:"Add users until the last id is N."`
		Reviews uint32 `placeholder:"N" help:"Add reviews until the last id is N."`
	} `cmd:"" help:"Add made-up rows."`
}

func main() {
	redis.SetLogger(&redislog.VoidLogger{}) // its errors reach the log through their callers
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // the heap is small, so by default it would be collected many times a second
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "shopreview:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var cli commands
	parser := kong.Must(&cli, kong.Name("shopreview"), kong.Writers(stdout, stderr), config.Vars(), kong.Vars{"experiments": lab.Names()},
		kong.Description("A shop-review backend that shows how to cache with Redis."))
	config.TidyEnvironment(parser.Model.Flags)
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w; see --help", err)
	}
	switch parsed.Selected().Name {
	case "lab":
		return lab.New(cli.Stores).Print(ctx, cli.Lab.Experiment, cli.Lab.JSON, stdout, stderr)
	case "seed":
		want := repo.LastIDs{Shop: uint64(cli.Seed.Shops), User: uint64(cli.Seed.Users), Review: uint64(cli.Seed.Reviews)}
		return grow(ctx, cli.Stores, want, logging.New(stdout), stderr)
	}
	return serve(ctx, cli.Stores, cli.Server, logging.New(stdout))
}

// open returns the stores, with the database migrated.
func open(ctx context.Context, where config.Stores, log *logging.Log) (*stores.Stores, error) {
	st, err := stores.Open(ctx, where, log)
	if err != nil {
		return nil, err
	}
	if err := st.DB.Migrate(ctx, seed.Sample()); err != nil {
		st.Close()
		return nil, fmt.Errorf("cannot migrate the database: %w", err)
	}
	return st, nil
}

func serve(ctx context.Context, where config.Stores, cfg config.Server, log *logging.Log) error {
	if err := cfg.Check(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", cfg.HTTPAddr)
	if err != nil {
		return fmt.Errorf("cannot listen on %q: stop what is using it, or set HTTP_ADDR to another host:port (%w)", cfg.HTTPAddr, err)
	}
	defer listener.Close()
	st, err := open(ctx, where, log)
	if err != nil {
		return err
	}
	defer st.Close()
	if where.MySQLDSN == "" {
		log.Info.Printf("embedded SQLite in %s", where.DataDir)
	}
	rdb, err := cache.Connect(ctx, st.RedisURL, st.DB, service.Keys, log)
	if err != nil {
		return err
	}
	defer rdb.Close()

	backend := &cache.Backend{DB: st.DB, Redis: rdb.Client, Limits: cache.NewLimits(), Log: log, Options: cache.Options{
		Strategy: cache.Strategy(cfg.CacheStrategy), TTL: cfg.CacheTTL, NullTTL: cfg.NullTTL, RebuildDelay: cfg.RebuildDelay,
	}}
	services := service.New(backend, cfg.HotTTL)
	if err := services.Shops.SetHotShops(ctx, cfg.HotShops, rdb.Alone()); err != nil {
		return err
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	services.Start(ctx, rdb, &background)

	home := "http://" + strings.Replace(listener.Addr().String(), "[::]", "localhost", 1)
	link := home + "/lab"
	if cfg.AdminToken == "" {
		if cfg.AdminToken, err = st.DB.RandomSetting(ctx, "admin_token"); err != nil {
			return err
		}
		link += "#token=" + cfg.AdminToken
		log.Info.Printf("admin token: %s", cfg.AdminToken)
	}
	api := &handler.Server{
		Services: services, Lab: lab.New(where), Metrics: metrics.New(rdb, backend.Limits, services.Stats()),
		Log: log, AdminToken: cfg.AdminToken, WebDir: cfg.WebDir,
	}
	log.Info.Printf("the lab: %s", link)
	log.Info.Printf("listening on %s with cache strategy %s", home, cfg.CacheStrategy)
	return listen(ctx, listener, api.Router())
}

// listen serves until ctx ends, and then lets the requests in progress finish.
func listen(ctx context.Context, listener net.Listener, router http.Handler) error {
	server := &http.Server{
		Handler: router, ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 32 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx }, // which stops lab runs and warm-ups
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 8*time.Second)
	defer cancel()
	return server.Shutdown(grace)
}

func grow(ctx context.Context, where config.Stores, want repo.LastIDs, log *logging.Log, progress io.Writer) error {
	if want == (repo.LastIDs{}) {
		return errors.New("say how much to seed, as in: seed --shops 100000")
	}
	st, err := open(ctx, where, log)
	if err != nil {
		return err
	}
	defer st.Close()
	rdb, err := cache.Dial(st.RedisURL)
	if err != nil {
		return err
	}
	defer rdb.Close()
	if err := rdb.Ping(ctx).Err(); err != nil {
		return fmt.Errorf("cannot reach Redis: start it, or correct REDIS_URL (%w)", err)
	}
	err = seed.Grow(ctx, st.DB, want, progress)
	// A new id may have an empty marker, even if we were interrupted.
	if err = errors.Join(err, cache.DeleteKeys(context.WithoutCancel(ctx), rdb, service.Keys.Entries...)); err == nil {
		log.Info.Printf("seeded")
	}
	return err
}
