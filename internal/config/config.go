// Package config holds the settings. Each is a flag and an environment variable.
package config

import (
	"errors"
	"fmt"
	"net"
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
	DataDir  string `env:"DATA_DIR" type:"path" default:"${dataDir}" help:"Folder of the SQLite database."`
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
	PublicURL     string        `name:"public-url" env:"PUBLIC_URL" placeholder:"URL" help:"Where a browser reaches the server, for the link in the log. Without it, HTTP_ADDR."`
	AdminToken    string        `env:"ADMIN_TOKEN" placeholder:"TOKEN" help:"Token for shop writes and /admin. Without it, one is made up per database and printed at start."`
	CacheStrategy string        `env:"CACHE_STRATEGY" default:"mutex" help:"What a request does while another rebuilds its entry: passthrough reads the database, mutex waits, logical answers with the expired entry. none caches nothing."`
	CacheWithout  Words         `env:"CACHE_WITHOUT" placeholder:"null,bloom" help:"Techniques to turn off, so that you can see their problems: any of ${techniques}."`
	HotShops      IDs           `env:"HOT_SHOPS" placeholder:"2,3" help:"Shops that only expire logically, and are warmed at start."`
	RebuildDelay  time.Duration `env:"REBUILD_DELAY" default:"0s" help:"Sleep in each rebuild that a lookup starts, as the lessons do with 200ms. At most 1s."`
	CacheTTL      time.Duration `name:"cache-ttl" env:"CACHE_TTL" default:"30m" help:"TTL of an entry, before up to 10% jitter."`
	NullTTL       time.Duration `name:"null-ttl" env:"NULL_TTL" default:"2m" help:"TTL of an empty value, before up to 10% jitter."`
	HotTTL        time.Duration `name:"hot-ttl" env:"HOT_TTL" default:"30m" help:"Logical TTL of a hot shop."`
	WebDir        string        `env:"WEB_DIR" type:"path" placeholder:"DIR" help:"Folder with your copy of the course's pages, to serve at /."`
	UploadDir     string        `env:"UPLOAD_DIR" type:"path" placeholder:"DIR" help:"Folder for uploaded pictures. Without it, the folder imgs in DATA_DIR."`
}

// Words is a list with commas or spaces between its words.
type Words []string

// UnmarshalText implements encoding.TextUnmarshaler.
func (w *Words) UnmarshalText(text []byte) error {
	*w = strings.Fields(strings.NewReplacer(",", " ", "，", " ", "、", " ").Replace(string(text)))
	return nil
}

// IDs is a list with commas or spaces between its ids.
type IDs []uint64

// UnmarshalText implements encoding.TextUnmarshaler.
func (ids *IDs) UnmarshalText(text []byte) error {
	var words Words
	*ids = nil
	err := words.UnmarshalText(text)
	for _, word := range words {
		id, err := strconv.ParseUint(word, 10, 63)
		if err != nil {
			return fmt.Errorf("%q is not a shop id", word)
		}
		*ids = append(*ids, id)
	}
	return err
}

// Choose finds a setting's value among its choices, whatever its case.
func Choose[T ~string](setting, typed string, choices []T) (T, error) {
	i := slices.Index(choices, T(strings.ReplaceAll(strings.ToLower(typed), "_", "-")))
	if i < 0 {
		return "", fmt.Errorf("%s must be %s, and not %q", setting, List(choices), typed)
	}
	return choices[i], nil
}

// List writes choices as "a, b or c".
func List[T ~string](choices []T) string {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// TidyEnvironment drops the spaces and the quotes around each setting, and lets an empty one mean its default.
// Windows' set command keeps quotes as part of the value, and its "Copy as path" adds them.
func TidyEnvironment(flags []*kong.Flag) {
	for _, flag := range flags {
		for _, name := range flag.Envs {
			value := strings.TrimSpace(os.Getenv(name))
			if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
				value = value[1:last]
			}
			if value == "" {
				_ = os.Unsetenv(name)
			} else {
				_ = os.Setenv(name, value)
			}
		}
	}
}

// Check says what is wrong with a setting that has the right type.
func (s Server) Check() error {
	if _, port, err := net.SplitHostPort(s.HTTPAddr); err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return fmt.Errorf("HTTP_ADDR must be host:port with no http://, such as 127.0.0.1:8081, and not %q", s.HTTPAddr)
	}
	for name, ttl := range map[string]time.Duration{"CACHE_TTL": s.CacheTTL, "NULL_TTL": s.NullTTL, "HOT_TTL": s.HotTTL} {
		if ttl < time.Second || ttl > 365*24*time.Hour {
			return fmt.Errorf("%s must be from 1s to 8760h, such as 30m", name)
		}
	}
	if s.RebuildDelay < 0 || s.RebuildDelay > time.Second {
		return errors.New("REBUILD_DELAY must be from 0s to 1s, such as 200ms: a request has two seconds in all")
	}
	if strings.ContainsFunc(s.AdminToken, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("ADMIN_TOKEN must be ASCII without spaces, since it travels in a header")
	}
	if s.WebDir != "" {
		if _, err := os.Stat(filepath.Join(s.WebDir, "index.html")); err != nil {
			return fmt.Errorf("WEB_DIR must be the folder that holds the course's index.html, which is html/hmdp in its nginx folder (%w)", err)
		}
	}
	return nil
}
