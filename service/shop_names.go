package service

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/bits-and-blooms/bitset"
	"github.com/cespare/xxhash/v2"

	"shopreview/repo"
)

// A search by name has to scan the shops. In a large table, it skips the blocks of ids that cannot have a match.
//
// Each block has a Bloom filter of the pieces of its names, up to three characters long. A name that contains
// a text has all the pieces of that text, so one missing piece rules the block out. A filter counts only
// while no shop in its block has been renamed, and every search asks the database about that.

const (
	lastFilteredBlock = 512             // This limits the filters to 16 MB, and to the first two million ids.
	nameFilterBits    = 1 << 18         // for each block
	nameFilterTTL     = 5 * time.Minute // to find names that were changed in SQL
)

type nameFilter struct {
	block   repo.Block
	renames uint64 // the block's count before its names were read
	built   time.Time
	pieces  *bitset.BitSet // a Bloom filter with one hash function, which is quick to build
}

type nameFilters struct {
	db      *repo.DB
	current atomic.Pointer[[]nameFilter] // from block 1 on
	idle    atomic.Bool                  // no search has come since the last refresh
}

func newNameFilters(db *repo.DB) *nameFilters {
	n := &nameFilters{db: db}
	n.current.Store(new([]nameFilter))
	return n
}

// blocksWithout returns the blocks in which no name contains text.
func (n *nameFilters) blocksWithout(ctx context.Context, text string) (blocks []repo.Block, err error) {
	n.idle.Store(false)
	var renames map[repo.Block]uint64
	pieces := piecesOf(text)
	for _, filter := range *n.current.Load() {
		if !slices.ContainsFunc(pieces, func(piece uint) bool { return !filter.pieces.Test(piece) }) {
			continue
		}
		if renames == nil {
			if renames, err = n.db.Renames(ctx); err != nil {
				return nil, err
			}
		}
		if filter.renames == renames[filter.block] {
			blocks = append(blocks, filter.block)
		}
	}
	return blocks, nil
}

// refresh builds each filter that is missing or out of date. While nobody searches, it does nothing.
func (n *nameFilters) refresh(ctx context.Context) error {
	if n.idle.Swap(true) {
		return nil
	}
	renames, err := n.db.Renames(repo.Quiet(ctx))
	if err != nil {
		return err
	}
	for i := range lastFilteredBlock {
		filters, block := *n.current.Load(), repo.Block(i+1)
		if i < len(filters) && filters[i].renames == renames[block] && time.Since(filters[i].built) < nameFilterTTL {
			continue
		}
		names, closed, err := n.db.NamesIn(ctx, block)
		if err != nil {
			return err
		}
		if !closed {
			n.current.Store(new(filters[:i]))
			break
		}
		filter := nameFilter{block: block, renames: renames[block], built: time.Now(), pieces: bitset.New(nameFilterBits)}
		for _, name := range names {
			for _, piece := range piecesOf(name) {
				filter.pieces.Set(piece)
			}
		}
		n.current.Store(new(slices.Concat(filters[:i], []nameFilter{filter}, filters[min(i+1, len(filters)):])))
	}
	return nil
}

// piecesOf returns the bit for each run of one, two or three characters in a text, in lower case.
func piecesOf(text string) []uint {
	text = strings.ToLower(text)
	starts, pieces := make([]int, 0, 32), make([]uint, 0, 64)
	for start, character := range text {
		starts = append(starts, start)
		for _, from := range starts[max(0, len(starts)-3):] {
			piece := text[from : start+utf8.RuneLen(character)]
			pieces = append(pieces, uint(xxhash.Sum64String(piece)%nameFilterBits))
		}
	}
	return pieces
}
