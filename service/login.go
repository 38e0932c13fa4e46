package service

import (
	"context"
	"crypto/rand"
	"errors"
	"math/big"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
	"shopreview/service/cache"
)

const (
	codeLifetime = 2 * time.Minute
	codePause    = time.Minute // between two codes to one phone, unless the first was used
	maxGuesses   = 5
)

// Logins signs users in by phone code. Codes and sessions live only in Redis.
type Logins struct {
	*cache.Backend
	users *Users
}

// codeKeys are a phone's code, its pause and its count of wrong guesses. The braces keep them in one Cluster slot.
func codeKeys(phone string) []string {
	code := "login:code:" + phone
	return []string{code, "login:pause:{" + code + "}", "login:guesses:{" + code + "}"}
}

var sendScript = redis.NewScript(`
local code, pause, guesses = KEYS[1], KEYS[2], KEYS[3]
if not redis.call("SET", pause, 1, "NX", "EX", ARGV[3]) then return 0 end
redis.call("SET", code, ARGV[1], "EX", ARGV[2])
redis.call("DEL", guesses)
return 1`)

// SendCode makes a code for a phone. As in the course, it is sent to the log.
func (l *Logins) SendCode(ctx context.Context, typed model.Digits) error {
	phone, err := typed.Phone()
	if err != nil {
		return err
	}
	n, err := rand.Int(rand.Reader, big.NewInt(900_000))
	if err != nil {
		return err
	}
	code := strconv.FormatInt(100_000+n.Int64(), 10) // no leading zero, so it survives being sent as a number
	sent, err := sendScript.Run(ctx, l.Redis, codeKeys(phone), code, codeLifetime.Seconds(), codePause.Seconds()).Bool()
	if err != nil {
		return model.ErrCacheDown.Because(err)
	} else if !sent {
		return model.ErrCodeTooSoon
	}
	l.Log.Info.Printf("login code for %s: %s", phone, code)
	return nil
}

// PendingCode is for the admin, who has no phone to look at.
func (l *Logins) PendingCode(ctx context.Context, typed model.Digits) (string, error) {
	phone, err := typed.Phone()
	if err != nil {
		return "", err
	}
	code, err := l.Redis.Get(ctx, codeKeys(phone)[0]).Result()
	if errors.Is(err, redis.Nil) {
		return "", model.ErrNoCode
	}
	return code, model.ErrCacheDown.Because(err)
}

// useScript checks and spends a code in one step, so it works once however many try at the same time.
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
	right, err := useScript.Run(ctx, l.Redis, codeKeys(phone), in.Code.Plain(), maxGuesses, codeLifetime.Seconds()).Bool()
	if err != nil {
		return "", model.ErrCacheDown.Because(err)
	} else if !right {
		return "", model.ErrWrongCode
	}
	userID, err := l.users.findOrCreate(ctx, phone)
	if err != nil {
		return "", err
	}
	return l.startSession(ctx, userID)
}
