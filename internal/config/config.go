// Package config holds the settings. Each is a flag and an environment variable.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// Stores says where the data is.
type Stores struct {
	MySQLDSN string `name:"mysql-dsn" env:"MYSQL_DSN" placeholder:"DSN" help:"MySQL 8 or later, as user:password@tcp(127.0.0.1:3306)/database. Without it, SQLite under DATA_DIR."`
	RedisURL string `env:"REDIS_URL" placeholder:"URL" help:"Redis, as redis://:password@127.0.0.1:6379/0. Add ?addr=host:port for Cluster, and &master_name=name for Sentinel. Without it, a Redis inside this process."`
	DataDir  string `env:"DATA_DIR" default:"${dataDir}" help:"Folder of the SQLite database."`
}

// Vars are the defaults that depend on the machine.
func Vars() kong.Vars {
	home, _ := os.UserConfigDir() // without one, the folder is in the working directory
	return kong.Vars{"dataDir": filepath.Join(home, "shopreview-data")}
}

// Check refuses a database that others could share, beside a Redis that they could not.
func (s Stores) Check() error {
	if s.MySQLDSN != "" && s.RedisURL == "" {
		return errors.New("MYSQL_DSN needs REDIS_URL too: all who use a database must use the same Redis")
	}
	return nil
}

// Server is what only the server needs.
type Server struct {
	HTTPAddr      string        `name:"http-addr" env:"HTTP_ADDR" default:"127.0.0.1:8081" help:"Address to listen on."`
	AdminToken    string        `env:"ADMIN_TOKEN" placeholder:"TOKEN" help:"Token for shop writes and /admin. Without it, one is made up per database and printed at start."`
	CacheStrategy string        `env:"CACHE_STRATEGY" default:"mutex" help:"What a request does while another rebuilds its entry: passthrough reads the database, mutex waits, logical answers with the expired entry. none caches nothing."`
	HotShops      IDs           `env:"HOT_SHOPS" placeholder:"2,3" help:"Shops that only expire logically, and are warmed at start."`
	RebuildDelay  time.Duration `env:"REBUILD_DELAY" default:"0s" help:"Sleep in each rebuild that a lookup starts, as the lessons do with 200ms. At most 1s."`
	CacheTTL      time.Duration `name:"cache-ttl" env:"CACHE_TTL" default:"30m" help:"Lifetime of an entry, before up to 10% jitter."`
	NullTTL       time.Duration `name:"null-ttl" env:"NULL_TTL" default:"2m" help:"Lifetime of an empty marker, before up to 10% jitter."`
	HotTTL        time.Duration `name:"hot-ttl" env:"HOT_TTL" default:"30m" help:"Logical lifetime of a hot shop."`
	WebDir        string        `env:"WEB_DIR" placeholder:"DIR" help:"Folder with your copy of the course's pages, to serve at /."`
}

// IDs is a list with commas or spaces between its ids.
type IDs []uint64

// UnmarshalText implements encoding.TextUnmarshaler.
func (ids *IDs) UnmarshalText(text []byte) error {
	*ids = nil
	for _, word := range strings.Fields(strings.NewReplacer(",", " ", "，", " ").Replace(string(text))) {
		id, err := strconv.ParseUint(word, 10, 63)
		if err != nil {
			return fmt.Errorf("%q is not a shop id", word)
		}
		*ids = append(*ids, id)
	}
	return nil
}

// TidyEnvironment drops the spaces around each setting, and lets an empty one mean its default.
func TidyEnvironment(flags []*kong.Flag) {
	for _, flag := range flags {
		for _, name := range flag.Envs {
			if value := strings.TrimSpace(os.Getenv(name)); value == "" {
				_ = os.Unsetenv(name)
			} else {
				_ = os.Setenv(name, value)
			}
		}
	}
}

// Check says what is wrong with a setting that has the right type.
func (s Server) Check() error {
	if !strings.Contains(s.HTTPAddr, ":") { // an empty one would listen on every network
		return errors.New("HTTP_ADDR must be host:port, such as 127.0.0.1:8081")
	}
	for name, lifetime := range map[string]time.Duration{"CACHE_TTL": s.CacheTTL, "NULL_TTL": s.NullTTL, "HOT_TTL": s.HotTTL} {
		if lifetime < time.Second || lifetime > 365*24*time.Hour {
			return fmt.Errorf("%s must be from 1s to 8760h, such as 30m", name)
		}
	}
	if s.RebuildDelay < 0 || s.RebuildDelay > time.Second {
		return errors.New("REBUILD_DELAY must be from 0s to 1s, such as 200ms: a request has two seconds in all")
	}
	if !slices.Contains([]string{"none", "passthrough", "mutex", "logical"}, s.CacheStrategy) {
		return errors.New("CACHE_STRATEGY must be mutex, logical, passthrough or none")
	}
	if strings.ContainsFunc(s.AdminToken, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("ADMIN_TOKEN must be ASCII without spaces, since it travels in a header")
	}
	if s.WebDir != "" {
		if _, err := os.Stat(filepath.Join(s.WebDir, "index.html")); err != nil {
			return fmt.Errorf("WEB_DIR must be the folder that holds the course's index.html (%w)", err)
		}
	}
	return nil
}
