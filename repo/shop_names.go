package repo

import (
	"context"
	"errors"
	"math"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"shopreview/model"
)

// Block is a run of shop ids that a search by name can skip as a whole. Block 0 is never skipped.
type Block uint64

// BlockSize is the number of ids in a Block.
const BlockSize = 4096

func (b Block) firstID() uint64 { return uint64(b) * BlockSize }

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// ShopsByName returns a page of the shops whose name contains text. No index can find those, so it scans,
// except for the skipped blocks, which must be in order. It scans an index that holds only the names.
func (db *DB) ShopsByName(ctx context.Context, text string, skipped []Block, page model.Page) ([]model.Shop, error) {
	pattern := "%" + likeEscaper.Replace(text) + "%"
	ids := db.reader.Select(useIndex("tb_shop", "shopreview_names")+"id").Where("name LIKE ? ESCAPE '!'", pattern)
	if db.mysql != nil { // In the course's collation, every emoji equals every other.
		ids = ids.Where("LOWER(name) LIKE LOWER(?) COLLATE utf8mb4_bin ESCAPE '!'", pattern)
	}
	if len(skipped) > 0 {
		ids = ids.Where(outside(skipped))
	}
	shops, err := list[model.Shop](pageOf(db.scans(ctx), "tb_shop", ids, "id", page))
	if errorNumber(err) == queryTimedOut || errors.Is(err, context.DeadlineExceeded) {
		return nil, model.ErrSearchCutOff
	}
	return shops, err
}

// outside is the condition for the ids before, between and after the blocks.
func outside(blocks []Block) clause.Expression {
	var gaps []clause.Expression
	next := Block(0)
	for _, block := range blocks {
		if block > next {
			gaps = append(gaps, gorm.Expr("id BETWEEN ? AND ?", next.firstID(), block.firstID()-1))
		}
		next = block + 1
	}
	return clause.Or(append(gaps, gorm.Expr("id BETWEEN ? AND ?", next.firstID(), math.MaxInt64))...)
}

// NamesIn returns the names in a block, if it is closed: a later id exists, so no new shop can fall into it.
func (db *DB) NamesIn(ctx context.Context, block Block) (names []string, closed bool, err error) {
	ctx, end := Quiet(ctx), (block + 1).firstID()
	later, err := list[uint64](db.lists(ctx).Table("tb_shop").Select("id").Where("id >= ?", end).Order("id").Limit(1))
	if err != nil || len(later) == 0 {
		return nil, false, err
	}
	names, err = list[string](db.lists(ctx).Table("tb_shop").Select("name").Where("id >= ? AND id < ?", block.firstID(), end))
	return names, err == nil, err
}

type renameCount struct {
	Block   Block
	Renames uint64
}

// Renames returns how often a shop has been renamed in each block.
func (db *DB) Renames(ctx context.Context) (map[Block]uint64, error) {
	rows, err := list[renameCount](db.lookups(ctx).Table("shopreview_rename"))
	counts := make(map[Block]uint64, len(rows))
	for _, row := range rows {
		counts[row.Block] = row.Renames
	}
	return counts, err
}

func (tx *Tx) countRename(shopID uint64) error {
	block := Block(shopID / BlockSize)
	if block == 0 {
		return nil
	}
	addOne := clause.OnConflict{DoUpdates: clause.Set{{Column: clause.Column{Name: "renames"}, Value: gorm.Expr("renames + 1")}}}
	return failure(tx.orm.Table("shopreview_rename").Clauses(addOne).Create(&renameCount{Block: block, Renames: 1}).Error)
}
