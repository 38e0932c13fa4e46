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

// Users are cached by the same code as shops (lesson 12), with null caching and the mutex.
type Users struct {
	db    *repo.DB
	cache *cache.Cache[model.User]
}

func newUsers(db *repo.DB, caches *cache.Group) *Users {
	return &Users{db: db, cache: cache.New(caches, cache.Source[model.User]{Name: "user", Load: db.Users, NotFound: model.ErrUserNotFound})}
}

// Get returns the JSON of a user's public fields.
func (u *Users) Get(ctx context.Context, id uint64) (cache.Answer, error) {
	return u.cache.Get(ctx, id)
}

// inOrder returns those of the users that exist, in the order of their ids in the list.
func (u *Users) inOrder(ctx context.Context, ids []uint64) ([]model.User, error) {
	found, err := u.cache.GetMany(ctx, ids)
	users := []model.User{}
	for _, id := range ids {
		if user, exists := found[id]; exists {
			users = append(users, user)
		}
	}
	return users, err
}

// Update changes a user. Sessions and reviews hold only the user's id, so this entry is the only copy to delete.
func (u *Users) Update(ctx context.Context, id uint64, in model.UserInput) error {
	_, err := u.cache.Update(ctx, u.db.UserWriter(id), func(tx *repo.Tx) (uint64, error) { return id, tx.UpdateUser(id, in) })
	return err
}

// Profile returns a user's profile. A user who has no profile row, but has fans or follows someone, gets just those counts.
//
// The counts come from tb_follow. The course never updates the two columns that tb_user_info has for them.
func (u *Users) Profile(ctx context.Context, id uint64) (model.Profile, error) {
	fans, followees, err := u.db.FollowCounts(ctx, id)
	if err != nil {
		return model.Profile{}, err
	}
	profile, err := u.db.Profile(ctx, id)
	if errors.Is(err, model.ErrNoProfile) && fans+followees > 0 {
		err = nil
	}
	profile.UserID, profile.Fans, profile.Followee = id, &fans, &followees
	return profile, err
}

// findOrCreate returns the account of a phone.
func (u *Users) findOrCreate(ctx context.Context, phone string) (account model.Account, err error) {
	account.Phone = phone
	if account.ID, err = u.db.UserIDByPhone(ctx, phone); !errors.Is(err, model.ErrUserNotFound) {
		return account, err
	}
	account.NickName = "user_" + strings.ToLower(rand.Text()[:10])
	account.ID, err = u.cache.Update(ctx, u.db.UserWriter(repo.NewRow), func(tx *repo.Tx) (uint64, error) { return tx.InsertUser(account) })
	return account, err
}
