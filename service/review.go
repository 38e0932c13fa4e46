package service

import (
	"context"
	"slices"
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Reviews and their likes live in the database. Only their authors come from Redis.
//
// In these methods, reader is the id of the logged-in caller, or 0.
type Reviews struct {
	db    *repo.DB
	users *Users
	lists *cache.Lists[reviewQuery, model.Review]
}

func newReviews(db *repo.DB, caches *cache.Group, users *Users) *Reviews {
	return &Reviews{db: db, users: users, lists: cache.NewLists[reviewQuery, model.Review](caches)}
}

type reviewQuery struct {
	of   string // "all", "user", "shop", or "review" for a single one
	id   uint64
	page model.Page
}

// Get returns one review.
func (r *Reviews) Get(ctx context.Context, reader, id uint64) (model.Review, error) {
	page, err := r.list(ctx, reader, reviewQuery{of: "review", id: id}, func() ([]model.Review, error) {
		review, err := r.db.Review(ctx, id)
		return []model.Review{review}, err
	})
	if err != nil {
		return model.Review{}, err
	}
	return page.Rows[0], nil
}

// Hot returns a page of all reviews, most liked first.
func (r *Reviews) Hot(ctx context.Context, reader uint64, number int) (cache.List[model.Review], error) {
	q := reviewQuery{of: "all", page: model.Page{Number: number, Size: pageSize}}
	return r.list(ctx, reader, q, func() ([]model.Review, error) { return r.db.HotReviews(ctx, q.page) })
}

// OfUser returns a page of one author's reviews, newest first.
func (r *Reviews) OfUser(ctx context.Context, reader, userID uint64, number int) (cache.List[model.Review], error) {
	q := reviewQuery{of: "user", id: userID, page: model.Page{Number: number, Size: pageSize}}
	return r.list(ctx, reader, q, func() ([]model.Review, error) { return r.db.ReviewsOfUser(ctx, userID, q.page) })
}

// OfShop returns a page of one shop's reviews, newest first.
func (r *Reviews) OfShop(ctx context.Context, reader, shopID uint64, number int) (cache.List[model.Review], error) {
	q := reviewQuery{of: "shop", id: shopID, page: model.Page{Number: number, Size: pageSize}}
	return r.list(ctx, reader, q, func() ([]model.Review, error) { return r.db.ReviewsOfShop(ctx, shopID, q.page) })
}

// list shares a page and its authors among all readers, and then adds this reader's likes to a copy of it.
func (r *Reviews) list(ctx context.Context, reader uint64, q reviewQuery, load func() ([]model.Review, error)) (cache.List[model.Review], error) {
	page, err := r.lists.Get(q, func() ([]model.Review, error) {
		reviews, err := load()
		if err != nil {
			return nil, err
		}
		return reviews, r.addAuthors(ctx, reviews)
	})
	if err != nil || reader == 0 || len(page.Rows) == 0 {
		return page, err
	}
	reviews := slices.Clone(page.Rows)
	return cache.NewList(reviews), r.addLikes(ctx, reader, reviews)
}

// addAuthors takes one round trip to Redis for the whole page. The course runs a query for each review.
func (r *Reviews) addAuthors(ctx context.Context, reviews []model.Review) error {
	var ids []uint64
	for _, review := range reviews {
		ids = append(ids, review.UserID)
	}
	authors, err := r.users.cache.GetMany(ctx, ids)
	for i, review := range reviews {
		reviews[i].Name, reviews[i].Icon = authors[review.UserID].NickName, authors[review.UserID].Icon
	}
	return err
}

func (r *Reviews) addLikes(ctx context.Context, reader uint64, reviews []model.Review) error {
	var ids []uint64
	for _, review := range reviews {
		ids = append(ids, review.ID)
	}
	liked, err := r.db.LikedBy(ctx, reader, ids)
	for i, review := range reviews {
		reviews[i].IsLike = new(slices.Contains(liked, review.ID))
	}
	return err
}

// Create adds a review of a shop that exists. A double tap saves one review, and both taps get its id.
func (r *Reviews) Create(ctx context.Context, author uint64, in model.ReviewInput) (id uint64, err error) {
	err = r.db.AuthorWriter(author).Transaction(ctx, func(tx *repo.Tx) error {
		id, err = tx.InsertReview(in.Review(author))
		return err
	})
	cache.WaitForCopies(time.Now())
	return id, err
}

// ToggleLike likes a review, or takes the like back.
func (r *Reviews) ToggleLike(ctx context.Context, reader, id uint64) error {
	err := r.db.ReviewWriter(id).Transaction(ctx, func(tx *repo.Tx) error { return tx.ToggleLike(id, reader) })
	cache.WaitForCopies(time.Now())
	return err
}

// FirstLikers returns the first five users to like a review.
func (r *Reviews) FirstLikers(ctx context.Context, id uint64) ([]model.User, error) {
	ids, err := r.db.FirstLikers(ctx, id, 5)
	if err != nil {
		return nil, err
	}
	return r.users.inOrder(ctx, ids)
}
