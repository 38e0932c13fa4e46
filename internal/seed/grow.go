package seed

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"shopreview/repo"
)

const batchSize = 1000

// Grow adds made-up rows after the last one of each table, until the ids reach want.
func Grow(ctx context.Context, db *repo.DB, want repo.LastIDs, progress io.Writer) error {
	last, err := db.LastIDs(ctx)
	if err != nil {
		return err
	}
	want = repo.LastIDs{Shop: max(want.Shop, last.Shop), User: max(want.User, last.User), Review: max(want.Review, last.Review)}
	if want.Review > last.Review && (want.Shop == 0 || want.User == 0) {
		return errors.New("reviews need shops and users: add --shops and --users")
	}
	total := want.Shop - last.Shop + want.User - last.User + want.Review - last.Review
	if total == 0 {
		return nil
	}
	bar := progressbar.NewOptions64(int64(total), progressbar.OptionSetWriter(progress), progressbar.OptionSetDescription("seeding"),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish())
	for last != want {
		var rows repo.Rows
		n := 0
		for ; n < batchSize && last != want; n++ {
			switch {
			case last.Shop < want.Shop:
				last.Shop++
				rows.Shops = append(rows.Shops, shop(last.Shop))
			case last.User < want.User:
				last.User++
				rows.Users = append(rows.Users, user(last.User))
			default:
				last.Review++
				rows.Reviews = append(rows.Reviews, review(last.Review, want.Shop, want.User))
			}
		}
		if err := db.Insert(ctx, rows); err != nil {
			return err
		}
		_ = bar.Add(n) // a broken terminal is no reason to stop
	}
	return nil
}
