package cache

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// A write deletes its entry in one Redis only, so a database and a Redis must belong to each other alone.
// This file guards against wrong settings. It is no lesson, and a first reading can skip it.
//
// A random pairing id is kept in three places: the database, the marker of rewind.go, and inUseKey.
const (
	pairingSetting = "pairing"
	inUseKey       = "shopreview:in-use" // expires soon after the last replica stops
)

var (
	errOtherRedis    = errors.New("another shopreview is using this database with a different Redis: give both the same REDIS_URL")
	errOtherDatabase = errors.New("another shopreview is using this Redis with a different database: end REDIS_URL with another number, such as /1")
	errUnpaired      = errors.New("not known yet to be this database's Redis")
)

// pair makes one attempt. Until one succeeds, the gate lets nothing through.
func (r *Redis) pair(ctx context.Context) error {
	id, err := r.db.Setting(ctx, pairingSetting)
	if err != nil {
		return err
	}
	marker, user := r.ungated.Get(ctx, markerKey(0)), r.ungated.Get(ctx, inUseKey)
	for _, err := range []error{marker.Err(), user.Err()} {
		if err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
	}
	switch {
	case user.Val() != "" && user.Val() != id:
		return errOtherDatabase
	case strings.HasSuffix(marker.Val(), " "+id):
	case !r.Alone():
		return errOtherRedis // or the other replica has not marked it yet
	default: // a new id, so that the Redis we leave is cleared if we ever return to it
		id = rand.Text()
		if err := r.db.SetSetting(ctx, pairingSetting, id); err != nil {
			return err
		}
	}
	r.pairing.Store(&id)
	return nil
}

func mismatched(err error) bool {
	return errors.Is(err, errOtherRedis) || errors.Is(err, errOtherDatabase)
}

// pairPatiently gives another replica time to mark Redis, and one that has stopped time to be forgotten.
func (r *Redis) pairPatiently(ctx context.Context) error {
	err := r.pair(ctx)
	for giveUp := time.Now().Add(4 * watchEvery); mismatched(err) && time.Now().Before(giveUp); err = r.pair(ctx) {
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// Alone reports whether the database was free when this process claimed it.
func (r *Redis) Alone() bool { return r.alone.Load() }

// claim tells processes that start later that the database and Redis are in use.
func (r *Redis) claim(ctx context.Context) error {
	if id := r.pairing.Load(); id != nil {
		r.ungated.Set(ctx, inUseKey, *id, 5*watchEvery/2) // if Redis is down, nobody can use it anyway
	}
	free, err := r.db.Announce(ctx)
	r.alone.CompareAndSwap(false, free)
	return err
}

// stayPaired is the work of each second.
func (r *Redis) stayPaired(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*watchEvery)
	defer cancel()
	if r.pairing.Load() == nil { // Redis was down at start
		if err := r.pairPatiently(ctx); mismatched(err) {
			r.log.Warn.Printf("not using Redis: %v", err)
		}
	}
	_ = r.claim(ctx) // requests report an outage
	if id, err := r.db.Setting(ctx, pairingSetting); err == nil && r.pairing.Load() != nil {
		r.pairing.Store(&id) // a replica that took itself to be alone may have made a new one
	}
}
