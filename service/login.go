package service

import (
	"context"
	"crypto/rand"
	"errors"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/model"
)

const (
	codeTTL    = 2 * time.Minute
	codePause  = 55 * time.Second // between two codes to one phone; the course's page offers a new one after 59 s
	maxGuesses = 5

	// Anyone can ask for a code, so without a limit on all phones together they could fill Redis and the log.
	codesPerSecond, codesAtOnce = 100, 3000
)

// Logins signs users in with a code that is sent to their phone. The codes live only in Redis.
type Logins struct {
	redis    redis.UniversalClient
	users    *Users
	sessions *Sessions
	log      *logging.Log
	newCodes *rate.Limiter
}

func newLogins(rdb redis.UniversalClient, users *Users, sessions *Sessions, log *logging.Log) *Logins {
	return &Logins{redis: rdb, users: users, sessions: sessions, log: log, newCodes: rate.NewLimiter(codesPerSecond, codesAtOnce)}
}

// codeKeys are a phone's code, its pause, and its count of wrong guesses. The braces keep them in one Cluster slot.
func codeKeys(phone string) []string {
	code := "login:code:" + phone
	return []string{code, "login:pause:{" + code + "}", "login:guesses:{" + code + "}"}
}

// deleteLogins runs when Redis has gone back in time, because a used code or an ended session may be back.
// The Java project has codes under the same names. Ours are those that have a count of guesses.
func deleteLogins(ctx context.Context, server redis.Cmdable) error {
	codeOf := func(key string) string { return strings.TrimSuffix(key[strings.Index(key, "{")+1:], "}") }
	keys := codeKeys("*")
	return errors.Join(
		redisconn.DeleteMatches(ctx, server, ourSessions, nil),
		redisconn.DeleteMatches(ctx, server, keys[1], nil),
		redisconn.DeleteMatches(ctx, server, keys[2], codeOf))
}

var sendScript = redis.NewScript(`
local code, pause, guesses = KEYS[1], KEYS[2], KEYS[3]
if not redis.call("SET", pause, 1, "NX", "EX", ARGV[3]) then return 0 end
redis.call("SET", code, ARGV[1], "EX", ARGV[2])
redis.call("SET", guesses, 0, "EX", ARGV[2])
return 1`)

// SendCode makes a code for a phone. As in the course, it is sent to the log.
func (l *Logins) SendCode(ctx context.Context, typed model.Digits) error {
	phone, err := typed.Phone()
	if err != nil {
		return err
	}
	if !l.newCodes.Allow() {
		return model.ErrTooManyCodes
	}
	n, err := rand.Int(rand.Reader, big.NewInt(900_000))
	if err != nil {
		return err
	}
	code := strconv.FormatInt(100_000+n.Int64(), 10) // It has no leading zero, so it survives being sent as a number.
	sent, err := sendScript.Run(ctx, l.redis, codeKeys(phone), code, codeTTL.Seconds(), codePause.Seconds()).Bool()
	if err != nil {
		return model.ErrCacheDown.Because(err)
	} else if !sent {
		return model.ErrCodeTooSoon
	}
	l.log.Info.Printf("login code for %s: %s", phone, code)
	return nil
}

// PendingCode is for the admin, who has no phone to look at.
func (l *Logins) PendingCode(ctx context.Context, typed model.Digits) (string, error) {
	phone, err := typed.Phone()
	if err != nil {
		return "", err
	}
	code, err := l.redis.Get(ctx, codeKeys(phone)[0]).Result()
	if errors.Is(err, redis.Nil) {
		return "", model.ErrNoCode
	} else if err != nil {
		return "", model.ErrCacheDown.Because(err)
	}
	return code, nil
}

// useScript checks and spends a code in one step, so that it works only once, however many requests try it together.
var useScript = redis.NewScript(`
local code, pause, guesses = KEYS[1], KEYS[2], KEYS[3]
local sent = redis.call("GET", code)
if not sent then return 0 end
if sent == ARGV[1] then
	redis.call("DEL", code, pause, guesses)
	return 1
end
if redis.call("INCR", guesses) >= tonumber(ARGV[2]) then redis.call("DEL", code) end
redis.call("EXPIRE", guesses, ARGV[3])
return 0`)

// Login trades a code for a token. A phone's first login creates its user.
func (l *Logins) Login(ctx context.Context, in model.LoginInput) (token string, err error) {
	phone, err := in.Phone.Phone()
	if err != nil {
		return "", err
	}
	if in.Code.Plain() == "" {
		return "", model.InvalidField("code", "is required")
	}
	right, err := useScript.Run(ctx, l.redis, codeKeys(phone), in.Code.Plain(), maxGuesses, codeTTL.Seconds()).Bool()
	if err != nil {
		return "", model.ErrCacheDown.Because(err)
	} else if !right {
		return "", model.ErrWrongCode
	}
	if token, err = l.signIn(ctx, phone); err != nil { // The reply says to try again, so the code has to work again.
		sendScript.Run(context.WithoutCancel(ctx), l.redis, codeKeys(phone), in.Code.Plain(), codeTTL.Seconds(), 1)
	}
	return token, err
}

func (l *Logins) signIn(ctx context.Context, phone string) (token string, err error) {
	if err := l.sessions.endAllIfRestored(ctx); err != nil {
		return "", err
	}
	account, err := l.users.findOrCreate(ctx, phone)
	if err != nil {
		return "", err
	}
	return l.sessions.start(ctx, account)
}
