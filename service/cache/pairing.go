package cache

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// A write deletes its entry in one Redis only, so all who use a database must use the same Redis.
// The database and the marker of rewind.go both hold a random pairing id that shows they belong together.

const pairingSetting = "pairing"

var errOtherRedis = errors.New("another shopreview is using this database with a different Redis: give both the same REDIS_URL")

// pair settles the pairing id at start. If Redis's is not the database's, then:
//
//   - alone, we make a new one, so that a Redis which missed our writes is cleared before it serves again;
//   - otherwise we give the running replicas a moment to mark this Redis, and refuse to start if they do not.
func (r *Redis) pair(ctx context.Context, ungated redis.UniversalClient) (err error) {
	for giveUp := time.Now().Add(4 * watchEvery); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if err := r.readPairing(ctx); err != nil {
			return err
		}
		marker, err := ungated.Get(ctx, markerKey(0)).Result()
		if strings.HasSuffix(marker, " "+*r.pairing.Load()) {
			return nil
		}
		if r.Alone {
			id := rand.Text()
			r.pairing.Store(&id)
			return r.db.SetSetting(ctx, pairingSetting, id)
		}
		if err != nil && !errors.Is(err, redis.Nil) {
			return nil // Redis is down, which must not stop a replica from starting
		}
	}
	return errOtherRedis
}

func (r *Redis) readPairing(ctx context.Context) error {
	id, err := r.db.Setting(ctx, pairingSetting)
	if err == nil {
		r.pairing.Store(&id)
	}
	return err
}
