// Package stores opens the database and finds the Redis that the settings name, or their embedded stand-ins.
package stores

import (
	"context"

	"shopreview/internal/config"
	"shopreview/internal/logging"
	"shopreview/repo"
)

// Stores are an open database and the address of a Redis.
type Stores struct {
	DB       *repo.DB
	RedisURL string

	embedded *embeddedRedis
}

// Open does not migrate the database, nor connect to Redis.
func Open(ctx context.Context, cfg config.Stores, log *logging.Log) (s *Stores, err error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	s = &Stores{RedisURL: cfg.RedisURL}
	if cfg.MySQLDSN != "" {
		s.DB, err = repo.OpenMySQL(ctx, cfg.MySQLDSN, log)
	} else {
		s.DB, err = repo.OpenSQLite(cfg.DataDir, log)
	}
	if err != nil {
		return nil, err
	}
	if cfg.MySQLDSN == "" {
		log.Info.Printf("embedded SQLite in %s", cfg.DataDir)
	}
	if cfg.RedisURL == "" {
		if s.embedded, err = startRedis(); err != nil {
			s.Close()
			return nil, err
		}
		s.RedisURL = "redis://" + s.embedded.Addr() + "?read_timeout=1500ms" // It cannot be down, but it runs scripts slowly.
		log.Info.Printf("embedded Redis: redis-cli -p %s", s.embedded.Port())
	}
	return s, nil
}

// Close releases both.
func (s *Stores) Close() {
	s.DB.Close()
	if s.embedded != nil {
		s.embedded.stop()
	}
}
