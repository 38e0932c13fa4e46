package repo

import (
	"context"

	"gorm.io/gorm/clause"

	"shopreview/model"
)

// BulkUserTransaction runs a transaction that inserts made-up users, without logging it.
func (db *DB) BulkUserTransaction(ctx context.Context, work func(*Tx) error) error {
	return db.UserWriter(NewRow).Transaction(Quiet(ctx), work)
}

// FindOrInsertUsers sets the id of each account, and inserts those whose phones are new. It returns the ids of the new ones.
// The accounts must be in the order of their phones.
func (tx *Tx) FindOrInsertUsers(accounts []model.Account) (created []uint64, err error) {
	missing, err := tx.findUsers(accounts)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	firstID, err := tx.newID("tb_user")
	if err != nil {
		return nil, err
	}
	rows := make([]model.Account, len(missing))
	for i, account := range missing {
		if rows[i] = *account; firstID != 0 {
			rows[i].ID = firstID + uint64(i)
		}
	}
	// Another call may be inserting the same phones, so we read the ids back.
	if err := insertAll(tx.orm.Clauses(clause.OnConflict{DoNothing: true}), "tb_user", rows); err != nil {
		return nil, failure(err)
	}
	_, err = tx.findUsers(accounts)
	for _, account := range missing {
		created = append(created, account.ID)
	}
	return created, err
}

func (tx *Tx) findUsers(accounts []model.Account) (missing []*model.Account, err error) {
	rows, err := list[model.Account](tx.orm.Table("tb_user").Select("id, phone").
		Where("phone BETWEEN ? AND ?", accounts[0].Phone, accounts[len(accounts)-1].Phone))
	ids := make(map[string]uint64, len(rows))
	for _, row := range rows {
		ids[row.Phone] = row.ID
	}
	for i := range accounts {
		if accounts[i].ID = ids[accounts[i].Phone]; accounts[i].ID == 0 {
			missing = append(missing, &accounts[i])
		}
	}
	return missing, err
}
