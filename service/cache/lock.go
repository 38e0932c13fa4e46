package cache

import (
	"context"
	"errors"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// This file is the Redis lock that a rebuild holds (lesson 10).
//
// redsync takes the lock with SET <key> <random token> NX EX 3 (or PX, for milliseconds).
// It releases the lock with a Lua script that deletes the key only if it still holds that token, so nobody can release another's lock.

// lockTTL prevents a deadlock: if the holder dies, its lock expires.
const lockTTL = 3 * time.Second

var errLockTaken = errors.New("another request is rebuilding the entry")

// lockKey has braces so that Redis Cluster keeps a lock on the same shard as its entry. One command can then use both.
func lockKey(key string) string { return "lock:{" + key + "}" }

// tryLock makes one attempt, and does not wait.
func (c *Cache[T]) tryLock(ctx context.Context, id uint64) (*redsync.Mutex, error) {
	lock := redsync.New(goredis.NewPool(c.redis)).NewMutex(lockKey(c.Key(id)),
		redsync.WithExpiry(lockTTL), redsync.WithTimeoutFactor(1)) // The Redis client has a shorter timeout of its own.
	err := lock.TryLockContext(ctx)
	if _, taken := errors.AsType[*redsync.ErrTaken](err); taken {
		return nil, errLockTaken
	} else if err != nil {
		return nil, model.ErrCacheDown.Because(err)
	}
	return lock, nil
}

// unlock runs even if the request has run out of time. If it fails, the lock expires.
func unlock(ctx context.Context, lock *redsync.Mutex) {
	_, _ = lock.UnlockContext(context.WithoutCancel(ctx))
}

const noTTL = 0

var setScript = redis.NewScript(`
local entry, lock, token, value, ttl = KEYS[1], KEYS[2], ARGV[1], ARGV[2], ARGV[3]
if redis.call("GET", lock) ~= token then return 0 end
if ttl == "0" then redis.call("SET", entry, value) else redis.call("SET", entry, value, "PX", ttl) end
return 1`)

// setIfLocked sets an entry only if the lock still holds our token. The script makes the check and the SET one step.
func (c *Cache[T]) setIfLocked(ctx context.Context, id uint64, value []byte, ttl time.Duration, lock *redsync.Mutex) bool {
	key := c.Key(id)
	stored, err := setScript.Run(ctx, c.redis, []string{key, lock.Name()}, lock.Value(), value, ttl.Milliseconds()).Bool()
	if err != nil {
		c.log.Warn.Printf("cannot store %s: %v", key, err)
	} else if !stored {
		c.Stats.RejectedStores.Add(1)
		c.log.Cache.Printf("did not store %s: a write deleted the lock, or it expired", key)
	}
	return stored
}
