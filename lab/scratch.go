package lab

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"shopreview/model"
	"shopreview/repo"
)

const scratchPrefix = "shopreview_"

// row is a row of a scratch table. Each write raises its version by one.
type row struct {
	ID      uint64 `json:"id"`
	Version int    `json:"version"`
}

// scratch is a table of the lab's own. Its name starts with "lab_".
type scratch struct {
	Name string
	db   *repo.DB
}

func scratches(ctx context.Context, db *repo.DB) (found []scratch, err error) {
	tables, err := db.ORM(ctx).Migrator().GetTables()
	for _, table := range tables {
		if name, ours := strings.CutPrefix(table, scratchPrefix+"lab_"); ours {
			found = append(found, scratch{Name: "lab_" + name, db: db})
		}
	}
	return found, err
}

func (s scratch) in(orm *gorm.DB) *gorm.DB { return orm.Table(scratchPrefix + s.Name) }

// Create makes the table, with rows 1 to n at version 1.
func (s scratch) Create(ctx context.Context, n int) error {
	rows := make([]row, n)
	for i := range rows {
		rows[i] = row{ID: uint64(i + 1), Version: 1}
	}
	if err := s.in(s.db.ORM(ctx)).Migrator().CreateTable(&row{}); err != nil {
		return err
	}
	return s.in(s.db.ORM(ctx)).CreateInBatches(rows, 100).Error
}

// Reset puts every row back at version 1.
func (s scratch) Reset(ctx context.Context) error {
	return s.in(s.db.ORM(ctx)).Where("version > 1").Update("version", 1).Error
}

// Drop removes the table.
func (s scratch) Drop(ctx context.Context) error {
	return s.db.ORM(ctx).Migrator().DropTable(scratchPrefix + s.Name)
}

// Rows looks rows up by id.
func (s scratch) Rows(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]row, error) {
	return repo.ByID(ctx, s.db, scratchPrefix+s.Name, "*", ids, mode, func(r row) uint64 { return r.ID })
}

// RowsFrom identifies up to limit rows whose id is at least from, in order.
func (s scratch) RowsFrom(ctx context.Context, from uint64, limit int) (rows []model.RowID, err error) {
	err = s.in(s.db.ORM(ctx)).Select("id").Where("id >= ?", from).Order("id").Limit(limit).Find(&rows).Error
	return rows, err
}

// Raise adds n to a row's version, and returns the row.
func (s scratch) Raise(tx *repo.Tx, id uint64, n int) (raised row, err error) {
	if err := s.in(tx.ORM()).Where("id = ?", id).Update("version", gorm.Expr("version + ?", n)).Error; err != nil {
		return raised, err
	}
	err = s.in(tx.ORM()).Where("id = ?", id).Take(&raised).Error
	return raised, err
}
