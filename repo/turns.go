package repo

import "shopreview/model"

// lockUser makes one user's writes take turns, on all servers. Without it, a double tap goes like this:
//  1. A looks for the row, and finds none.
//  2. B looks for the row, and finds none.
//  3. Both insert it.
//
// A unique index would stop that too, but it cannot be added to a learner's table that already has duplicates.
func (tx *Tx) lockUser(id uint64) error {
	_, err := one[uint64](tx.orm.Table("tb_user").Select("id").Where("id = ?", id).Clauses(forUpdate), model.ErrLoginRequired)
	return err
}
