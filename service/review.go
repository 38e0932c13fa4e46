package service

import (
	"context"
	"slices"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Reviews and their likes live in the database. Only their authors come from the cache.
//
// A reader is the id of the logged-in caller, or 0.
type Reviews struct {
	*cache.Backend
	users *Users
}

// Get returns one review.
func (r *Reviews) Get(ctx context.Context, reader, id uint64) (model.Review, error) {
	reviews, err := r.read(ctx, reader, func(ctx context.Context) ([]model.Review, error) {
		review, err := r.DB.Review(ctx, id)
		return []model.Review{review}, err
	})
	if err != nil {
		return model.Review{}, err
	}
	return reviews[0], nil
}

// Hot returns a page of all reviews, most liked first.
func (r *Reviews) Hot(ctx context.Context, reader uint64, number int) ([]model.Review, error) {
	return r.read(ctx, reader, func(ctx context.Context) ([]model.Review, error) {
		return r.DB.HotReviews(ctx, model.Page{Number: number, Size: pageSize})
	})
}

// OfUser returns a page of one author's reviews, newest first.
func (r *Reviews) OfUser(ctx context.Context, reader, userID uint64, number int) ([]model.Review, error) {
	return r.read(ctx, reader, func(ctx context.Context) ([]model.Review, error) {
		return r.DB.ReviewsOfUser(ctx, userID, model.Page{Number: number, Size: pageSize})
	})
}

// OfShop returns a page of one shop's reviews, newest first.
func (r *Reviews) OfShop(ctx context.Context, reader, shopID uint64, number int) ([]model.Review, error) {
	return r.read(ctx, reader, func(ctx context.Context) ([]model.Review, error) {
		return r.DB.ReviewsOfShop(ctx, shopID, model.Page{Number: number, Size: pageSize})
	})
}

func (r *Reviews) read(ctx context.Context, reader uint64, query func(context.Context) ([]model.Review, error)) ([]model.Review, error) {
	reviews, err := cache.Within(ctx, r.Limits.Lists, query)
	if err != nil || len(reviews) == 0 {
		return reviews, err
	}
	return reviews, r.complete(ctx, reader, reviews)
}

// complete adds the authors and the reader's likes, each in one step for the whole page.
func (r *Reviews) complete(ctx context.Context, reader uint64, reviews []model.Review) error {
	var ids, authorIDs, liked []uint64
	for _, review := range reviews {
		ids, authorIDs = append(ids, review.ID), append(authorIDs, review.UserID)
	}
	authors, err := r.users.Cache.GetMany(ctx, authorIDs)
	if err == nil && reader != 0 {
		liked, err = cache.Within(ctx, r.Limits.Lists, func(ctx context.Context) ([]uint64, error) { return r.DB.LikedBy(ctx, reader, ids) })
	}
	if err != nil {
		return err
	}
	for i, review := range reviews {
		reviews[i].Name, reviews[i].Icon = authors[review.UserID].NickName, authors[review.UserID].Icon
		if reader != 0 {
			reviews[i].IsLike = new(slices.Contains(liked, review.ID))
		}
	}
	return nil
}

// Create adds a review of a shop that exists.
func (r *Reviews) Create(ctx context.Context, author uint64, in model.ReviewInput) (id uint64, err error) {
	err = r.Transaction(ctx, func(tx *repo.Tx) error {
		id, err = tx.InsertReview(in.Review(author))
		return err
	})
	return id, err
}

// ToggleLike likes a review, or takes the like back.
func (r *Reviews) ToggleLike(ctx context.Context, reader, id uint64) error {
	return r.Transaction(ctx, func(tx *repo.Tx) error { return tx.ToggleLike(id, reader) })
}

// FirstLikers returns the first five users to like a review.
func (r *Reviews) FirstLikers(ctx context.Context, id uint64) ([]model.User, error) {
	ids, err := cache.Within(ctx, r.Limits.Lists, func(ctx context.Context) ([]uint64, error) { return r.DB.FirstLikers(ctx, id, 5) })
	if err != nil {
		return nil, err
	}
	users, err := r.users.Cache.GetMany(ctx, ids)
	likers := []model.User{}
	for _, id := range ids {
		if user, exists := users[id]; exists {
			likers = append(likers, user)
		}
	}
	return likers, err
}
