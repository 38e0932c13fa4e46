package service

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Users are cached by the same code as shops (lesson 12), with null caching and the double-checked lock.
type Users struct {
	*cache.Backend
	Cache *cache.Cache[model.User]
}

func newUsers(b *cache.Backend) *Users {
	return &Users{b, cache.New(b, cache.Source[model.User]{Name: "user", Load: b.DB.Users, Missing: model.ErrUserNotFound})}
}

// Get returns the JSON of a user's public fields.
func (u *Users) Get(ctx context.Context, id uint64) (cache.Answer, error) {
	return u.Cache.Get(ctx, id)
}

// Update changes a user. Sessions and reviews hold only the id, so this entry is the one copy to delete.
func (u *Users) Update(ctx context.Context, id uint64, in model.UserInput) error {
	_, err := u.Cache.Update(ctx, func(tx *repo.Tx) (uint64, error) { return id, tx.UpdateUser(id, in) })
	return err
}

// Profile returns a user's profile row.
func (u *Users) Profile(ctx context.Context, id uint64) (model.Profile, error) {
	return cache.Within(ctx, u.Limits.Lists, func(ctx context.Context) (model.Profile, error) { return u.DB.Profile(ctx, id) })
}

// findOrCreate returns the id of a phone's user.
func (u *Users) findOrCreate(ctx context.Context, phone string) (uint64, error) {
	id, err := cache.Within(ctx, u.Limits.Lookups, func(ctx context.Context) (uint64, error) { return u.DB.UserIDByPhone(ctx, phone) })
	if !errors.Is(err, model.ErrUserNotFound) {
		return id, err
	}
	account := model.Account{Phone: phone, NickName: "user_" + strings.ToLower(rand.Text()[:10])}
	return u.Cache.Update(ctx, func(tx *repo.Tx) (uint64, error) { return tx.InsertUser(account) })
}
