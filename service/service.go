// Package service holds the rules, and says which cache technique each lookup uses.
package service

import (
	"context"
	"sync"
	"time"

	"shopreview/service/cache"
)

// Keys are the patterns of all that the services keep in Redis.
var Keys = cache.Keys{
	Entries: []string{"lock:{cache:*", "cache:shop:*", "cache:shop-type:*", "cache:user:*"}, // locks first, so no rebuild stores behind us
	Logins:  "login:*",
}

// Services are all the services of one process.
type Services struct {
	Shops   *Shops
	Users   *Users
	Logins  *Logins
	Reviews *Reviews

	backend *cache.Backend
}

// New returns the services. hotTTL is a hot shop's logical lifetime, unless the admin names another.
func New(backend *cache.Backend, hotTTL time.Duration) *Services {
	users := newUsers(backend)
	return &Services{
		Shops:   newShops(backend, hotTTL),
		Users:   users,
		Logins:  &Logins{Backend: backend, users: users},
		Reviews: &Reviews{Backend: backend, users: users},
		backend: backend,
	}
}

// Ready fails if the database does not answer. Without Redis we still serve reads, so that does not count.
func (s *Services) Ready(ctx context.Context) error { return s.backend.DB.Ping(ctx) }

// Start builds the Bloom filter and warms the hot shops, and keeps both up in the background until ctx ends.
func (s *Services) Start(ctx context.Context, redis *cache.Redis, background *sync.WaitGroup) {
	refreshBloom := func(ctx context.Context) {
		if err := s.Shops.Bloom.Refresh(ctx); err != nil && ctx.Err() == nil {
			s.backend.Log.Warn.Printf("cannot build the Bloom filter: %v", err)
		}
	}
	built := make(chan struct{})
	background.Go(func() {
		refreshBloom(ctx)
		close(built)
		cache.Every(ctx, 5*time.Second, refreshBloom)
	})
	redis.WarmIfCold(ctx, s.Shops.WarmHot)
	background.Go(func() { redis.Watch(ctx, s.Shops.WarmHot) })
	select {
	case <-built:
	case <-time.After(time.Second): // a large table does not delay the start: until it is built, the filter rejects nothing
	}
}

// Stats are the counters of each cache, by name.
func (s *Services) Stats() map[string]*cache.Stats {
	return map[string]*cache.Stats{"shop": &s.Shops.Cache.Stats, "shop-type": &s.Shops.TypeCache.Stats, "user": &s.Users.Cache.Stats}
}
