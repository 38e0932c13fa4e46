package service

import (
	"context"

	"shopreview/model"
)

// Feed returns the next page of reviews by the users whom the reader follows, newest first.
//
// The course pushes each review into a Sorted Set per fan (推模式). We query when the reader asks (拉模式),
// so following and unfollowing take effect at once.
//
// A page starts below the id at which the last one ended. New reviews have higher ids, so they cannot shift it.
// For the first page the browser sends its clock in milliseconds, which is above every id. No time is compared,
// so time zones do not matter.
func (r *Reviews) Feed(ctx context.Context, reader, lastID uint64) (model.Feed, error) {
	reviews, err := r.db.Feed(ctx, reader, lastID, pageSize)
	if err != nil || len(reviews) == 0 {
		return model.Feed{}, err
	}
	if err := r.addAuthors(ctx, reviews); err != nil {
		return model.Feed{}, err
	}
	if err := r.addLikes(ctx, reader, reviews); err != nil {
		return model.Feed{}, err
	}
	return model.Feed{List: reviews, MinTime: reviews[len(reviews)-1].ID}, nil
}
