package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// MaxTokens is the most that one call of MakeTokens makes.
const MaxTokens = 100_000

const tokensPerStep = 500

// MakeTokens logs in count made-up users, for a load test. The nth token is always for the same user, who is created on first use.
func (s *Services) MakeTokens(ctx context.Context, count int) (tokens []string, err error) {
	if err := s.Sessions.endAllIfRestored(ctx); err != nil {
		return nil, err
	}
	buyers := make([]model.Account, count)
	for i := range buyers { // Nobody can log in with a phone that starts with 11, and the sample users' phones start with 10.
		buyers[i] = model.Account{Phone: fmt.Sprintf("11%09d", i+1), NickName: fmt.Sprintf("buyer_%d", i+1)}
	}
	for accounts := range slices.Chunk(buyers, tokensPerStep) {
		if err := s.Users.findOrCreateAll(ctx, accounts); err != nil {
			return nil, err
		}
		started, err := s.Sessions.startAll(ctx, accounts)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, started...)
	}
	cache.WaitForCopies(time.Now())
	return tokens, nil
}

// findOrCreateAll sets the id of each account. The caller must wait for the local copies of the new users' empty values.
func (u *Users) findOrCreateAll(ctx context.Context, accounts []model.Account) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	return u.db.BulkUserTransaction(ctx, func(tx *repo.Tx) error {
		created, err := tx.FindOrInsertUsers(accounts)
		if err != nil {
			return err
		}
		return u.cache.DeleteMany(ctx, created)
	})
}

// startAll is start for many accounts, in two round trips.
func (s *Sessions) startAll(ctx context.Context, accounts []model.Account) (tokens []string, err error) {
	newest := slices.MaxFunc(accounts, func(a, b model.Account) int { return cmp.Compare(a.ID, b.ID) })
	if err := s.noteLogin(ctx, newest); err != nil {
		return nil, err
	}
	pipeline := s.redis.Client.Pipeline()
	for _, account := range accounts {
		token := rand.Text()
		pipeline.HSet(ctx, sessionPrefix+token, "id", account.ID)
		pipeline.Expire(ctx, sessionPrefix+token, sessionTTL)
		tokens = append(tokens, token)
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return nil, model.ErrCacheDown.Because(err)
	}
	return tokens, nil
}
