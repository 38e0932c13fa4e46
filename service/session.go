package service

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/model"
	"shopreview/repo"
)

const (
	sessionPrefix = "login:token:"
	sessionTTL    = 30 * time.Minute
)

// ourSessions matches the tokens that rand.Text makes. The Java project's sessions, and those
// that a script has planted, look different. We accept them, but we never delete them.
var ourSessions = sessionPrefix + strings.Repeat("[A-Z2-7]", 26)

// Sessions are the hashes login:token:<token>. A session holds only the user's id, so a new name has no copy there to go stale.
type Sessions struct {
	db    *repo.DB
	redis *redisconn.Redis
	log   *logging.Log

	restoreChecks *rate.Limiter // see session_restore.go
	restoreCheck  singleflight.Group
}

func newSessions(db *repo.DB, rdb *redisconn.Redis, log *logging.Log) *Sessions {
	return &Sessions{db: db, redis: rdb, log: log, restoreChecks: rate.NewLimiter(1, 1)}
}

var (
	startScript = redis.NewScript(`
redis.call("HSET", KEYS[1], "id", ARGV[1])
return redis.call("EXPIRE", KEYS[1], ARGV[2])`)

	renewScript = redis.NewScript(`
redis.call("EXPIRE", KEYS[1], ARGV[1])
return redis.call("HGET", KEYS[1], "id")`)
)

// start returns the token of a new session. Call endAllIfRestored before looking the account up or creating it.
func (s *Sessions) start(ctx context.Context, account model.Account) (token string, err error) {
	if err := s.noteLogin(ctx, account); err != nil {
		return "", err
	}
	token = rand.Text()
	if err := startScript.Run(ctx, s.redis.Client, []string{sessionPrefix + token}, account.ID, int(sessionTTL.Seconds())).Err(); err != nil {
		return "", model.ErrCacheDown.Because(err)
	}
	return token, nil
}

// Renew gives a session its full TTL again, and returns its user's id.
// If Redis is down it does not know the user, which is not the same as "not logged in".
func (s *Sessions) Renew(ctx context.Context, token string) (userID uint64, err error) {
	userID, err = renewScript.Run(ctx, s.redis.Client, []string{sessionPrefix + token}, int(sessionTTL.Seconds())).Uint64()
	if errors.Is(err, redis.Nil) {
		return 0, model.ErrLoginRequired
	} else if err != nil {
		return 0, model.ErrCacheDown.Because(err)
	}
	return userID, nil
}

// Authenticate is Renew for a request that acts as the user. About once a second, it first checks for a restored database.
func (s *Sessions) Authenticate(ctx context.Context, token string) (userID uint64, err error) {
	if s.restoreChecks.Allow() {
		quick, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		_ = s.endAllIfRestored(quick) // While the database is down, cached reads must go on working.
		cancel()
	}
	return s.Renew(ctx, token)
}

// End logs a user out. No process keeps a copy of a session, so it ends on all of them at once.
func (s *Sessions) End(ctx context.Context, token string) error {
	if err := s.redis.Client.Del(ctx, sessionPrefix+token).Err(); err != nil {
		return model.ErrCacheDown.Because(err)
	}
	return nil
}
