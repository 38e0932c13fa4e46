package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

// A session names its user by id, and restoring a dump can give that id to someone else:
//
//  1. A signs up and gets id 13.
//  2. An earlier dump is restored, which has no user 13.
//  3. B signs up and gets id 13. A's token now edits B's account.
//
// So Redis remembers the highest id that has logged in, with its phone. If the database no longer has that
// account, it has been restored or replaced, and we end all our sessions. Every login checks this first.
const newestLoginKey = "shopreview:newest-login"

var (
	noteLoginScript = redis.NewScript(`
local newest = redis.call("GET", KEYS[1])
if not newest or tonumber(string.match(newest, "%d+")) < tonumber(ARGV[1]) then
	redis.call("SET", KEYS[1], ARGV[1] .. " " .. ARGV[2])
end
return 0`)

	forgetLoginScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end
return 0`)
)

func (s *Sessions) noteLogin(ctx context.Context, account model.Account) error {
	if err := noteLoginScript.Run(ctx, s.redis.Client, []string{newestLoginKey}, account.ID, account.Phone).Err(); err != nil {
		return model.ErrCacheDown.Because(err)
	}
	return nil
}

// endAllIfRestored lets simultaneous callers share one check. That check goes on even if they run out of time.
func (s *Sessions) endAllIfRestored(ctx context.Context) error {
	select {
	case check := <-s.restoreCheck.DoChan("", func() (any, error) { return nil, s.checkNewestLogin() }):
		return check.Err
	case <-ctx.Done():
		return model.ErrOverloaded.Because(ctx.Err())
	}
}

func (s *Sessions) checkNewestLogin() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	newest, err := s.redis.Client.Get(ctx, newestLoginKey).Result()
	if errors.Is(err, redis.Nil) {
		return nil
	} else if err != nil {
		return model.ErrCacheDown.Because(err)
	}
	var account model.Account
	_, _ = fmt.Sscan(newest, &account.ID, &account.Phone) // A value that we did not write matches no account.
	if exists, err := s.db.HasAccount(ctx, account); exists || err != nil {
		return err
	}
	s.log.Warn.Printf("user %d is gone or is someone else now, so the database has been restored or replaced: logging everyone out", account.ID)
	if err = s.redis.DeleteKeys(ctx, ourSessions); err == nil {
		err = forgetLoginScript.Run(ctx, s.redis.Client, []string{newestLoginKey}, newest).Err()
	}
	if err != nil {
		return model.ErrCacheDown.Because(err)
	}
	return nil
}
