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

// lockExpiry frees the lock of a rebuilder that died. A live one is done sooner, or cannot store.
const lockExpiry = 3 * time.Second

var errLockTaken = errors.New("someone else is rebuilding")

// lockKey has braces so that Redis Cluster keeps a lock with its entry, and one command can touch both.
func lockKey(key string) string { return "lock:{" + key + "}" }

// tryLock makes one attempt. Each lock has a random token, so nobody can release another's.
func (c *Cache[T]) tryLock(ctx context.Context, id uint64) (*redsync.Mutex, error) {
	lock := redsync.New(goredis.NewPool(c.Redis)).NewMutex(lockKey(c.Key(id)),
		redsync.WithExpiry(lockExpiry), redsync.WithTimeoutFactor(1)) // degrade.go sets the timeout
	err := lock.TryLockContext(ctx)
	if _, taken := errors.AsType[*redsync.ErrTaken](err); taken {
		return nil, errLockTaken
	}
	return lock, model.ErrCacheDown.Because(err)
}

// unlock runs even when ctx is over. If it fails, the lock expires.
func unlock(ctx context.Context, lock *redsync.Mutex) {
	_, _ = lock.UnlockContext(context.WithoutCancel(ctx))
}

var storeScript = redis.NewScript(`
local entry, lock, token, value, ttl = KEYS[1], KEYS[2], ARGV[1], ARGV[2], ARGV[3]
if redis.call("GET", lock) ~= token then return 0 end
if ttl == "0" then redis.call("SET", entry, value) else redis.call("SET", entry, value, "PX", ttl) end
return 1`)

// storeIfLocked stores an entry only if the lock still holds our token. The script makes that one step.
func (c *Cache[T]) storeIfLocked(ctx context.Context, id uint64, entry Entry, lock *redsync.Mutex) bool {
	keys := []string{c.Key(id), lock.Name()}
	stored, err := storeScript.Run(ctx, c.Redis, keys, lock.Value(), entry.encode(), c.ttl(entry).Milliseconds()).Bool()
	if err != nil {
		c.Log.Warn.Printf("cannot store %s: %v", keys[0], err)
	} else if !stored {
		c.Stats.RejectedStores.Add(1)
		c.Log.Cache.Printf("did not store %s: a write deleted the lock, or it expired", keys[0])
	}
	return stored
}
