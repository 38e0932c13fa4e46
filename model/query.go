package model

// Page is one page of a list.
type Page struct{ Number, Size int }

// Offset is the number of rows before the page.
func (p Page) Offset() int { return (p.Number - 1) * p.Size }

// ReadMode says how a lookup treats a write that has not committed yet.
type ReadMode bool

const (
	// PlainRead reads the last committed row. That is good enough for one answer, but not for caching.
	PlainRead ReadMode = false
	// LockingRead never reads past a writer. On MySQL it fails with ErrRowBusy, and on SQLite it waits for the commit.
	LockingRead ReadMode = true
)

// RowID identifies a row. The time tells it apart from a row that had the same id before a dump was restored.
type RowID struct {
	ID         uint64
	CreateTime Time
}
