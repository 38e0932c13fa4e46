package lab

import (
	"context"

	"gorm.io/gorm"

	"shopreview/model"
	"shopreview/repo"
)

const tableRows = 500

// row stands for a shop. Each write raises its version by one.
type row struct {
	ID      uint64 `json:"id"`
	Version int    `json:"version"`
	Padding string `json:"padding,omitempty" gorm:"-"` // makes an entry large
}

// table is a trial's own table of rows.
type table struct {
	name string
	db   *repo.DB
}

// create makes the table, with rows 1 to tableRows at version 1.
func (s table) create(ctx context.Context) error {
	rows := make([]row, tableRows)
	for i := range rows {
		rows[i] = row{ID: uint64(i + 1), Version: 1}
	}
	if err := s.db.ORM(ctx).Table(s.name).Migrator().CreateTable(&row{}); err != nil {
		return err
	}
	return s.db.ORM(ctx).Table(s.name).Create(rows).Error
}

func (s table) rows(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]row, error) {
	return s.db.ByID(ctx, s.name, "*", ids, mode, func(r row) uint64 { return r.ID })
}

// rowsFrom identifies up to limit rows whose id is at least from, in order.
func (s table) rowsFrom(ctx context.Context, from uint64, limit int) (rows []model.RowID, err error) {
	err = s.db.ORM(ctx).Table(s.name).Select("id").Where("id >= ?", from).Order("id").Limit(limit).Find(&rows).Error
	return rows, err
}

// raise adds n to a row's version, and returns the row.
func (s table) raise(tx *repo.Tx, id uint64, n int) (raised row, err error) {
	if err := tx.ORM().Table(s.name).Where("id = ?", id).Update("version", gorm.Expr("version + ?", n)).Error; err != nil {
		return raised, err
	}
	err = tx.ORM().Table(s.name).Where("id = ?", id).Take(&raised).Error
	return raised, err
}

// idRange returns n ids, starting at first.
func idRange(first uint64, n int) (ids []uint64) {
	for i := range uint64(n) {
		ids = append(ids, first+i)
	}
	return ids
}
