// Package service holds the rules, and says which cache technique each lookup uses.
package service

import (
	"context"
	"sync"
	"time"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Settings are the settings that the services have.
type Settings struct {
	Cache     cache.Options
	HotTTL    time.Duration // a hot shop's logical TTL, unless the admin names another
	UploadDir string
}

// Services are all the services of one process.
type Services struct {
	Caches   *cache.Group
	Shops    *Shops
	Users    *Users
	Sessions *Sessions
	Logins   *Logins
	Reviews  *Reviews
	Follows  *Follows
	Pictures *Pictures
	CheckIns *CheckIns
	Vouchers *Vouchers

	db    *repo.DB
	redis *redisconn.Redis
	log   *logging.Log
}

// New returns the services. It does not use the database or Redis yet.
func New(settings Settings, db *repo.DB, rdb *redisconn.Redis, log *logging.Log) *Services {
	s := &Services{db: db, redis: rdb, log: log}
	s.Caches = cache.NewGroup(settings.Cache, rdb.Client, rdb.Invalidations, log)
	s.Shops = newShops(db, s.Caches, settings.HotTTL, log)
	s.Users = newUsers(db, s.Caches)
	s.Sessions = newSessions(db, rdb, log)
	s.Logins = newLogins(rdb.Client, s.Users, s.Sessions, log)
	s.Reviews = newReviews(db, s.Caches, s.Users)
	s.Follows = &Follows{db: db}
	s.Pictures = &Pictures{Dir: settings.UploadDir, db: db}
	s.CheckIns = &CheckIns{db: db}
	s.Vouchers = newVouchers(db, rdb, s.Caches, log)
	return s
}

// Keys says what the services keep in Redis.
func (s *Services) Keys() redisconn.Keys {
	return redisconn.Keys{Prefix: cache.KeyPrefix, Entries: s.Caches.KeyPatterns(), DeleteLogins: deleteLogins}
}

// EntryPatterns match the keys of every cache, for a command that changes rows while the server may be running.
func EntryPatterns() []string { return New(Settings{}, nil, &redisconn.Redis{}, nil).Keys().Entries }

// Ready fails if the database does not answer. Redis does not count, because reads work without it.
func (s *Services) Ready(ctx context.Context) error { return s.db.Ping(ctx) }

// Start builds the Bloom filter and warms the hot shops. The background work that it starts goes on until ctx ends.
func (s *Services) Start(ctx context.Context, background *sync.WaitGroup) {
	refreshBloom := s.logged("build the Bloom filter", s.Shops.bloom.Refresh)
	built := make(chan struct{})
	background.Go(func() {
		refreshBloom(ctx)
		close(built)
		redisconn.Every(ctx, time.Second, refreshBloom)
	})
	_ = s.Sessions.endAllIfRestored(ctx) // If Redis is down, the first logged-in request checks instead.
	s.redis.WarmIfCold(ctx, s.Shops.WarmHot)
	background.Go(func() { s.redis.Watch(ctx, s.Shops.WarmHot) })
	background.Go(func() { s.Vouchers.run(ctx) })
	background.Go(func() { redisconn.Every(ctx, time.Second, s.logged("build the name filters", s.Shops.names.refresh)) })
	select {
	case <-built:
	case <-time.After(time.Second): // A large table does not delay the start. Until it is built, the filter rejects nothing.
	}
}

// logged turns background work into a function that reports its own failure.
func (s *Services) logged(what string, work func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			s.log.Warn.Printf("cannot %s: %v", what, err)
		}
	}
}
