package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/redisconn"
	"shopreview/repo"
)

// scratch is the name of one run, such as lab_1767225600_k3xq7a. Every table and every key of the run has it in its name.
type scratch string

const tablePrefix = "shopreview_"

var scratchTable = regexp.MustCompile(`^` + tablePrefix + `(lab_(\d+)_[a-z0-9]+)(_|$)`)

func newScratch() scratch {
	return scratch(fmt.Sprintf("lab_%d_%s", time.Now().Unix(), strings.ToLower(rand.Text()[:6])))
}

// remove runs even when ctx is over. The tables and the locks go first, so that a rebuild still under way cannot store.
func (s scratch) remove(ctx context.Context, db *repo.DB, rdb redis.UniversalClient) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	tables, err := db.ORM(ctx).Migrator().GetTables()
	for _, table := range tables {
		if parts := scratchTable.FindStringSubmatch(table); parts != nil && parts[1] == string(s) {
			err = errors.Join(err, db.ORM(ctx).Exec("DROP TABLE IF EXISTS `"+table+"`").Error)
		}
	}
	return errors.Join(err, redisconn.DeleteKeys(ctx, rdb, "lock:*"+string(s)+":*", "*"+string(s)+":*"))
}

// sweep removes what a run left behind if it was killed outright.
func sweep(ctx context.Context, db *repo.DB, rdb redis.UniversalClient) error {
	tables, err := db.ORM(ctx).Migrator().GetTables()
	swept := map[string]bool{}
	for _, table := range tables {
		parts := scratchTable.FindStringSubmatch(table)
		if parts == nil || swept[parts[1]] {
			continue
		}
		if born, _ := strconv.ParseInt(parts[2], 10, 64); time.Since(time.Unix(born, 0)) > 5*time.Minute {
			swept[parts[1]] = true
			err = errors.Join(err, scratch(parts[1]).remove(ctx, db, rdb))
		}
	}
	return err
}
