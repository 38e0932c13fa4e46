package service

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// A session is the hash login:token:<token>. It holds the user's id alone, so a new name has no copy here to go stale.
const sessionLifetime = 30 * time.Minute

func sessionKey(token string) []string { return []string{"login:token:" + token} }

var (
	startScript = redis.NewScript(`
redis.call("HSET", KEYS[1], "id", ARGV[1])
return redis.call("EXPIRE", KEYS[1], ARGV[2])`)

	touchScript = redis.NewScript(`
redis.call("EXPIRE", KEYS[1], ARGV[1])
return redis.call("HGET", KEYS[1], "id")`)
)

func (l *Logins) startSession(ctx context.Context, userID uint64) (token string, err error) {
	token = rand.Text()
	err = startScript.Run(ctx, l.Redis, sessionKey(token), userID, int(sessionLifetime.Seconds())).Err()
	return token, model.ErrCacheDown.Because(err)
}

// UserOf returns the user whom a token belongs to, and renews the session.
// If Redis is down it does not know, which is not the same as "not logged in".
func (l *Logins) UserOf(ctx context.Context, token string) (uint64, error) {
	id, err := touchScript.Run(ctx, l.Redis, sessionKey(token), int(sessionLifetime.Seconds())).Uint64()
	if errors.Is(err, redis.Nil) {
		return 0, model.ErrLoginRequired
	}
	return id, model.ErrCacheDown.Because(err)
}

// Logout ends a session. No replica keeps a copy, so it ends on all of them.
func (l *Logins) Logout(ctx context.Context, token string) error {
	return model.ErrCacheDown.Because(l.Redis.Del(ctx, sessionKey(token)...).Err())
}
