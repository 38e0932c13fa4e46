// Command shopreview is a shop-review backend that shows how to cache with Redis.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	redislog "github.com/redis/go-redis/v9/logging"

	"shopreview/handler"
	"shopreview/internal/config"
	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/internal/seed"
	"shopreview/internal/stores"
	"shopreview/lab"
	"shopreview/repo"
	"shopreview/service"
	"shopreview/service/cache"
	"shopreview/service/limit"
)

type commands struct {
	config.Stores `group:"Stores"`
	config.Server `group:"Server"`

	Serve struct{}    `cmd:"" default:"1" help:"Run the server. This is the default."`
	Lab   lab.Command `cmd:"" help:"See each cache problem happen, then see it cured."`
	Seed  struct {
		Shops   uint32 `placeholder:"N" help:"Add shops until the last id is N."`
		Users   uint32 `placeholder:"N" help:"Add users until the last id is N."`
		Reviews uint32 `placeholder:"N" help:"Add reviews until the last id is N."`
	} `cmd:"" help:"Add made-up rows."`
}

func main() {
	redis.SetLogger(&redislog.VoidLogger{}) // its errors reach the log through their callers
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
	parser := kong.Must(&cli, kong.Name("shopreview"), kong.Writers(stdout, stderr), config.Vars(),
		kong.Vars{"experiments": lab.Names(), "techniques": config.List(cache.Techniques)},
		kong.Description("A shop-review backend that shows how to cache with Redis."))
	config.TidyEnvironment(parser.Model.Flags)
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w; see --help", err)
	}
	log := logging.New(stdout)
	defer log.Flush()
	switch parsed.Selected().Name {
	case "lab":
		return lab.New(cli.Stores).Print(ctx, cli.Lab, stdout, stderr)
	case "seed":
		want := repo.LastIDs{Shop: uint64(cli.Seed.Shops), User: uint64(cli.Seed.Users), Review: uint64(cli.Seed.Reviews)}
		return grow(ctx, cli.Stores, want, log, stderr)
	}
	tuneGarbageCollector(cli.Stores)
	return serve(ctx, cli.Stores, cli.Server, log)
}

// tuneGarbageCollector trades memory for speed, up to a limit. The embedded Redis is on our heap and has no bound, so it gets no limit.
func tuneGarbageCollector(where config.Stores) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" && where.RedisURL != "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(200 << 20)
	}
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

// cacheOptions checks the settings that name a strategy or a technique.
func cacheOptions(cfg config.Server) (options cache.Options, err error) {
	options = cache.Options{TTL: cfg.CacheTTL, NullTTL: cfg.NullTTL, RebuildDelay: cfg.RebuildDelay, LocalBytes: 64 << 20}
	for _, word := range cfg.CacheWithout {
		technique, err := config.Choose("each word of CACHE_WITHOUT", word, cache.Techniques)
		if err != nil {
			return options, err
		}
		options.Without = append(options.Without, technique)
	}
	options.Strategy, err = config.Choose("CACHE_STRATEGY", cfg.CacheStrategy, cache.Strategies)
	return options, err
}

func serve(ctx context.Context, where config.Stores, cfg config.Server, log *logging.Log) error {
	options, err := cacheOptions(cfg)
	if err = cmp.Or(err, cfg.Check()); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", cfg.HTTPAddr)
	if err != nil {
		return fmt.Errorf("cannot listen on %q: stop what is using it, or set HTTP_ADDR to another host:port (%w)", cfg.HTTPAddr, err)
	}
	defer listener.Close()

	// The stores.
	st, err := open(ctx, where, log)
	if err != nil {
		return err
	}
	defer st.Close()
	limits := limit.New()
	st.DB.Limits = repo.Limits{Lookups: limits.Lookups.Do, Lists: limits.Lists.Do, Scans: limits.Scans.Do, Writes: limits.Writes.Do}
	rdb, err := redisconn.New(st.RedisURL, st.DB.Identity, cache.Window, log)
	if err != nil {
		return err
	}
	defer rdb.Close()

	// The services.
	uploadDir := cmp.Or(cfg.UploadDir, filepath.Join(where.DataDir, "imgs"))
	services := service.New(service.Settings{Cache: options, HotTTL: cfg.HotTTL, UploadDir: uploadDir}, st.DB, rdb, log)
	if err := rdb.Start(ctx, services.Keys()); err != nil {
		return err
	}
	if err := services.Shops.SetHotShops(ctx, cfg.HotShops, rdb.Alone()); err != nil {
		return err
	}
	var background sync.WaitGroup
	defer background.Wait()
	running, stop := context.WithCancel(context.Background()) // The last requests still need the background work.
	defer stop()
	services.Start(running, &background)

	// The handlers.
	home := "http://" + strings.Replace(listener.Addr().String(), "[::]", "localhost", 1)
	link := cmp.Or(strings.TrimSuffix(cfg.PublicURL, "/"), home) + "/lab"
	if cfg.AdminToken == "" {
		if cfg.AdminToken, err = st.DB.RandomSetting(ctx, "admin_token"); err != nil {
			return err
		}
		link += "#token=" + cfg.AdminToken
		log.Info.Printf("admin token: %s", cfg.AdminToken)
	}
	api := &handler.Server{
		Services: services, Metrics: handler.NewMetrics(services.Caches, limits, rdb.OpenBreakers),
		Log: log, AdminToken: cfg.AdminToken, WebDir: cfg.WebDir, Stopping: ctx,
	}
	if len(options.Without) > 0 {
		log.Warn.Printf("CACHE_WITHOUT has turned off %s", options.Without)
	}
	log.Info.Printf("the lab: %s", link)
	log.Info.Printf("listening on %s with cache strategy %s", home, options.Strategy)
	return handler.Serve(ctx, listener, api.Router(lab.New(where).Routes))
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
	rdb, err := redisconn.Dial(st.RedisURL)
	if err != nil {
		return err
	}
	defer rdb.Close()
	if err := rdb.Ping(ctx).Err(); err != nil {
		return fmt.Errorf("cannot reach Redis: start it, or correct REDIS_URL (%w)", err)
	}
	err = seed.Grow(ctx, st.DB, want, progress)
	// A new id may have an empty value in Redis, even if we were interrupted.
	if err = errors.Join(err, redisconn.DeleteKeys(context.WithoutCancel(ctx), rdb, service.EntryPatterns()...)); err == nil {
		log.Info.Printf("seeded")
	}
	return err
}
