// Package repo holds the queries and transactions, on GORM.
package repo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-sql-driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"shopreview/internal/logging"
	"shopreview/model"
)

// QueryTimeout is how long one read may run.
const QueryTimeout = time.Second

// DB is MySQL, or the embedded SQLite.
type DB struct {
	// On MySQL these are one pool. On SQLite, writer is a single connection.
	reader, writer *gorm.DB

	mysql   *mysql.Config // nil on SQLite
	log     *logging.Log
	closers []func() error
}

// Tx is a transaction. Every write that a request makes is one of its methods.
type Tx struct{ orm *gorm.DB }

// Transaction commits what work did, or rolls it back if work returns an error.
func (db *DB) Transaction(ctx context.Context, work func(*Tx) error) error {
	tx := db.writer.WithContext(ctx).Begin()
	if tx.Error != nil {
		return failure(tx.Error)
	}
	logStatement(ctx, db.log, "BEGIN")
	if err := work(&Tx{tx}); err != nil {
		_ = db.finish(ctx, "ROLLBACK", tx.Rollback) // if this is lost, so is the connection, and that rolls back too
		return err
	}
	return db.finish(ctx, "COMMIT", tx.Commit)
}

// finish ends a transaction. The drivers ignore the context here, and a frozen server must not hold the request.
func (db *DB) finish(ctx context.Context, statement string, end func() *gorm.DB) error {
	logStatement(ctx, db.log, statement)
	done := make(chan error, 1)
	go func() { done <- end().Error }()
	select {
	case err := <-done:
		return failure(err)
	case <-ctx.Done():
		return failure(ctx.Err())
	}
}

// ReadMode says how a lookup treats a write that has not committed yet.
type ReadMode bool

const (
	// Plain reads the last committed row. That is good for one answer, but not for caching.
	Plain ReadMode = false
	// Locking never reads past a writer: it fails with model.ErrRowBusy, or on SQLite waits for the commit.
	Locking ReadMode = true
)

// lookup starts a query for rows by id.
func (db *DB) lookup(ctx context.Context, mode ReadMode) *gorm.DB {
	if mode == Plain {
		return db.read(ctx)
	}
	// SQLite drops the clause. There, waiting for the one writing connection has the same effect.
	return db.writer.WithContext(ctx).Clauses(clause.Locking{Strength: "SHARE", Options: "NOWAIT"})
}

func (db *DB) read(ctx context.Context) *gorm.DB { return db.reader.WithContext(ctx) }

var forUpdate = clause.Locking{Strength: "UPDATE"}

// byID runs a query for the given ids. An id that has no row is not in the result.
func byID[T any](query *gorm.DB, ids []uint64, idOf func(T) uint64) (map[uint64]T, error) {
	rows, err := list[T](query.Where(map[string]any{"id": ids}))
	found := make(map[uint64]T, len(rows))
	for _, row := range rows {
		found[idOf(row)] = row
	}
	return found, err
}

// list runs a query. With no rows the result is empty, not nil.
func list[T any](query *gorm.DB) ([]T, error) {
	rows := []T{}
	err := query.Find(&rows).Error
	return rows, failure(err)
}

// one runs a query for a single row, and fails with missing if there is none.
func one[T any](query *gorm.DB, missing error) (row T, err error) {
	rows, err := list[T](query)
	switch {
	case err != nil:
		return row, err
	case len(rows) == 0:
		return row, missing
	}
	return rows[0], nil
}

// pageOf reads one page of a table. The inner query selects ids from an index alone,
// so the rows that OFFSET skips are never fetched.
func (db *DB) pageOf(ctx context.Context, table, index string, inner *gorm.DB, order string, page model.Page) *gorm.DB {
	inner = inner.Table(db.using(table, index)).Order(order).Limit(page.Size).Offset(page.Offset())
	return db.read(ctx).Raw(fmt.Sprintf("SELECT * FROM (?) AS page JOIN %s USING (id) ORDER BY %s", table, order), inner)
}

// using holds MySQL to an index, unless that is "". On a large table it may otherwise read all of another, and sort.
func (db *DB) using(table, index string) string {
	if db.mysql == nil || index == "" {
		return table
	}
	return table + " FORCE INDEX (" + index + ")"
}

// MySQL's error numbers.
const (
	accessDenied    = 1045
	databaseDenied  = 1044
	unknownDatabase = 1049
	queryTimedOut   = 3024
	lockNotGranted  = 3572
)

func errorNumber(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	return 0
}

// failure turns a driver's error into a domain error. No failure ever becomes "not found".
func failure(err error) error {
	if errorNumber(err) == lockNotGranted {
		return model.ErrRowBusy
	}
	return model.ErrDatabaseDown.Because(err)
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return failure(db.read(quiet(ctx)).Exec("SELECT 1").Error)
}

// Close releases the connections.
func (db *DB) Close() {
	for _, release := range db.closers {
		_ = release()
	}
}
