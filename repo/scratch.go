package repo

import (
	"context"
	"errors"
	"strings"

	"gorm.io/gorm"
)

const scratchPrefix = "shopreview_"

// ScratchRow is a row that only the lab uses. Each write raises its version by one.
type ScratchRow struct {
	ID      uint64 `json:"id"`
	Version int    `json:"version"`
}

// Scratch is a table of the lab's own. Its name starts with "lab_".
type Scratch struct {
	Name string
	db   *DB
}

// Scratch names a table, which need not exist yet.
func (db *DB) Scratch(name string) Scratch { return Scratch{name, db} }

// Scratches returns the lab's tables that exist.
func (db *DB) Scratches(ctx context.Context) (found []Scratch, err error) {
	tables, err := db.read(ctx).Migrator().GetTables()
	for _, table := range tables {
		if name, ours := strings.CutPrefix(table, scratchPrefix+"lab_"); ours {
			found = append(found, db.Scratch("lab_"+name))
		}
	}
	return found, failure(err)
}

func (s Scratch) in(orm *gorm.DB) *gorm.DB { return orm.Table(scratchPrefix + s.Name) }

// Create makes the table, with rows 1 to n at version 1.
func (s Scratch) Create(ctx context.Context, n int) error {
	rows := make([]ScratchRow, n)
	for i := range rows {
		rows[i] = ScratchRow{uint64(i + 1), 1}
	}
	orm := s.db.writer.WithContext(ctx)
	return failure(errors.Join(s.in(orm).Migrator().CreateTable(&ScratchRow{}), insertAll(orm, scratchPrefix+s.Name, rows)))
}

// Reset puts every row back at version 1.
func (s Scratch) Reset(ctx context.Context) error {
	return failure(s.in(s.db.writer.WithContext(ctx)).Where("version > 1").Update("version", 1).Error)
}

// Drop removes the table.
func (s Scratch) Drop(ctx context.Context) error {
	return failure(s.db.writer.WithContext(ctx).Migrator().DropTable(scratchPrefix + s.Name))
}

// Rows looks rows up by id.
func (s Scratch) Rows(ctx context.Context, ids []uint64, mode ReadMode) (map[uint64]ScratchRow, error) {
	return byID(s.in(s.db.lookup(ctx, mode)), ids, func(r ScratchRow) uint64 { return r.ID })
}

// IDsAfter returns up to limit ids above after, in order.
func (s Scratch) IDsAfter(ctx context.Context, after uint64, limit int) ([]uint64, error) {
	return idsAfter(s.in(s.db.read(ctx)), after, limit)
}

// Raise adds n to a row's version, and returns the row.
func (s Scratch) Raise(tx *Tx, id uint64, n int) (ScratchRow, error) {
	if err := s.in(tx.orm).Where("id = ?", id).Update("version", gorm.Expr("version + ?", n)).Error; err != nil {
		return ScratchRow{}, failure(err)
	}
	return one[ScratchRow](s.in(tx.orm).Where("id = ?", id), nil)
}
