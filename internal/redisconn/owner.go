package redisconn

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// The keys in a Redis database are copies of one SQL database's rows, so two SQL databases must not share them.
//
// Each running process keeps a field in the hash shopreview:replicas, which names its database.
// A process that has another database is refused. A process that finds nobody running deletes our entries,
// because the database may have been restored from a dump in the meantime.
const (
	replicasKey = "shopreview:replicas"
	replicasTTL = 5 * watchEvery / 2
)

var (
	errOtherDatabase = errors.New("another shopreview is using this Redis with a different database: end REDIS_URL with another number, such as /1")
	errNotJoined     = errors.New("this process has not registered in Redis yet")
)

// owner is this process's standing in Redis. No command is sent until it has joined.
type owner struct {
	field  string
	joined atomic.Bool
	alone  atomic.Bool
}

// announceScript writes "<database> <random text>", so that a process that starts later can see the field change.
var announceScript = redis.NewScript(`
local database = ARGV[2] .. " "
for _, value in ipairs(redis.call("HVALS", KEYS[1])) do
	if string.sub(value, 1, #database) ~= database then return 0 end
end
redis.call("HSET", KEYS[1], ARGV[1], database .. ARGV[3])
return redis.call("PEXPIRE", KEYS[1], ARGV[4])`)

// announce joins, or renews our field.
func (r *Redis) announce(ctx context.Context) error {
	if !r.owner.joined.Load() {
		if err := r.clearIfAlone(ctx); err != nil {
			return err
		}
	}
	accepted, err := announceScript.Run(ctx, r.unchecked, []string{replicasKey}, r.owner.field, r.database, rand.Text(), replicasTTL.Milliseconds()).Bool()
	if err != nil {
		return err
	}
	if r.owner.joined.Store(accepted); !accepted {
		r.Invalidations.distrustAll()
		return errOtherDatabase
	}
	return nil
}

// clearIfAlone watches the hash for a change, because a process that was killed leaves its field behind.
func (r *Redis) clearIfAlone(ctx context.Context) error {
	first, err := r.unchecked.HGetAll(ctx, replicasKey).Result()
	for giveUp := time.Now().Add(replicasTTL); err == nil && len(first) > 0 && time.Now().Before(giveUp); {
		time.Sleep(50 * time.Millisecond)
		var now map[string]string
		if now, err = r.unchecked.HGetAll(ctx, replicasKey).Result(); err == nil && len(now) == 0 {
			break
		} else if err == nil && !maps.Equal(now, first) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	r.owner.alone.Store(true)
	r.cold.Store(true)
	return DeleteKeys(ctx, r.unchecked, r.keys.Entries...)
}

// Alone reports whether no other process was running when this one joined.
func (r *Redis) Alone() bool { return r.owner.alone.Load() }

func (r *Redis) refusal() error {
	if !r.owner.joined.Load() {
		return errNotJoined
	}
	return nil
}

func (r *Redis) leave() {
	if r.owner.joined.Swap(false) {
		r.unchecked.HDel(context.Background(), replicasKey, r.owner.field) // If this fails, the hash expires.
	}
}
