package repo

import (
	"context"

	"shopreview/model"
)

// Feed returns the n newest reviews that have an id below before, and whose authors the reader follows.
//
// A plain join would either sort all the reviews of those authors, or walk back through everybody's reviews.
// Instead, the first query looks up one review per author, the newest. Only the n authors who wrote last
// can be on the page, because each of them has a review that is newer than those of all the other authors.
func (db *DB) Feed(ctx context.Context, reader, before uint64, n int) ([]model.Review, error) {
	reviewIDs := useIndex("tb_blog", "shopreview_by_user") + "id"
	followed := followsOf(db.reader, reader).Select(useIndex("tb_follow", "shopreview_followees") + "DISTINCT follow_user_id")
	newest := db.reader.Table("tb_blog").Select(reviewIDs).
		Where("user_id = follow_user_id AND id < ?", before).Order("user_id DESC, id DESC").Limit(1)
	authors, err := list[uint64](db.lists(ctx).Raw("SELECT follow_user_id FROM (?) AS followed ORDER BY (?) DESC LIMIT ?",
		followed, newest, n))
	if err != nil || len(authors) == 0 {
		return nil, err
	}
	ids := db.reader.Select(reviewIDs).Where("user_id IN ? AND id < ?", authors, before)
	return list[model.Review](db.pageOf(ctx, "tb_blog", ids, "id DESC", model.Page{Number: 1, Size: n}))
}
