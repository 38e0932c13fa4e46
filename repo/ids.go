package repo

import (
	"fmt"
	"strings"

	"gorm.io/gorm"
)

// references lists the columns that refer to each table's ids. The course's tables have no foreign keys.
var references = map[string][]string{
	"tb_user": {
		"tb_blog.user_id", "tb_user_info.user_id", "tb_follow.user_id", "tb_follow.follow_user_id",
		"tb_voucher_order.user_id", "tb_sign.user_id", "shopreview_like.user_id", "shopreview_picture.user_id",
	},
	"tb_shop":    {"tb_blog.shop_id", "tb_voucher.shop_id"},
	"tb_blog":    {"shopreview_like.blog_id"},
	"tb_voucher": {"tb_seckill_voucher.voucher_id", "tb_voucher_order.voucher_id"},
}

// newID returns the id for a new row. That is normally 0, which lets the database pick.
//
// After a partial import, though, other rows can refer to ids that the table has not reached.
// A new user would then own somebody's reviews, so we skip those ids.
func (tx *Tx) newID(table string) (uint64, error) {
	id, err := tx.firstUnreferencedID(table)
	if id == 0 || err != nil {
		return 0, err
	}
	if err := tx.lockInserts(); err != nil { // Two inserts must not skip to the same id.
		return 0, err
	}
	return tx.firstUnreferencedID(table)
}

func (tx *Tx) firstUnreferencedID(table string) (uint64, error) {
	highest, referenced, err := highestIDs(tx.orm, table)
	if referenced <= highest {
		return 0, err
	}
	return referenced + 1, nil
}

// highestIDs returns the highest id that a table has, and the highest that another row refers to.
func highestIDs(orm *gorm.DB, table string) (highest, referenced uint64, err error) {
	selects := []string{"SELECT 0 AS id"}
	for _, column := range references[table] {
		selects = append(selects, fmt.Sprintf("SELECT MAX(%s) FROM %s", column, column[:strings.Index(column, ".")]))
	}
	query := fmt.Sprintf("SELECT (SELECT COALESCE(MAX(id), 0) FROM %s) AS highest, MAX(id) AS referenced FROM (%s) AS ids", table, strings.Join(selects, " UNION ALL "))
	ids, err := one[struct{ Highest, Referenced uint64 }](orm.WithContext(Quiet(orm.Statement.Context)).Raw(query), nil)
	return ids.Highest, ids.Referenced, err
}

// lockInserts makes inserts take turns, so that their ids commit in order. The Bloom filter relies on that. Otherwise:
//
//  1. A inserts id 7. B inserts id 8, and commits.
//  2. The filter catches up, sees 8, and from now on asks only for the ids from 8.
//  3. A commits. Shop 7 exists, and the filter says that it does not.
func (tx *Tx) lockInserts() error {
	_, err := list[setting](tx.orm.Clauses(forUpdate).Where("name = 'shop_insert_lock'"))
	return err
}
