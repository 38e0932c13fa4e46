package service

import (
	"context"

	"shopreview/model"
	"shopreview/repo"
)

// Follows live only in the database. The course keeps a copy in a Redis Set, for SINTER.
//
// No list that depends on them is shared between requests, so a write has no copies to wait for.
type Follows struct{ db *repo.DB }

// Set makes a user follow another, or stop. Repeating it changes nothing.
func (f *Follows) Set(ctx context.Context, userID, otherID uint64, follow bool) error {
	if follow && userID == otherID {
		return model.ErrFollowSelf
	}
	return f.db.FollowWriter(userID).Transaction(ctx, func(tx *repo.Tx) error { return tx.SetFollow(userID, otherID, follow) })
}

// IsFollowing reports whether a user follows another.
func (f *Follows) IsFollowing(ctx context.Context, userID, otherID uint64) (bool, error) {
	return f.db.IsFollowing(ctx, userID, otherID)
}

// Common returns the users whom both of two users follow.
func (f *Follows) Common(ctx context.Context, userID, otherID uint64) ([]model.User, error) {
	return f.db.CommonFollows(ctx, userID, otherID)
}
