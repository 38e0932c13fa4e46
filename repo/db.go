// Package repo holds the queries and transactions, on GORM.
package repo

import (
	"context"
	"fmt"
	"time"

	"github.com/go-sql-driver/mysql"
	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"shopreview/internal/logging"
	"shopreview/model"
)

// queryTimeout is how long one read may run.
const queryTimeout = time.Second

// DB is MySQL, or the embedded SQLite.
type DB struct {
	// Identity tells this database apart from every other, even from a copy of it.
	Identity string
	// Limits are applied to every query and transaction of a request. Without them, nothing is limited.
	Limits Limits

	reader, writer *gorm.DB            // On MySQL these are one pool. On SQLite, writer is a single connection.
	mysql          *mysql.Config       // nil on SQLite
	sqliteWrite    *semaphore.Weighted // held by the open transaction on SQLite, and nil on MySQL
	log            *logging.Log
	closers        []func() error
}

// Limits are the concurrency limits of service/limit.
type Limits struct {
	Lookups, Lists, Scans ReadLimit
	Writes                func(ctx context.Context, table string, id uint64, transaction func() error) error
}

// ReadLimit runs a query when it has a slot for it, or fails with model.ErrOverloaded.
type ReadLimit func(ctx context.Context, query func() error) error

type limitKey struct{}

// lookups starts a query for rows by their key.
func (db *DB) lookups(ctx context.Context) *gorm.DB { return db.under(ctx, db.Limits.Lookups) }

// lists starts a query for a page that an index can find.
func (db *DB) lists(ctx context.Context) *gorm.DB { return db.under(ctx, db.Limits.Lists) }

// scans starts a query that may have to read a whole table.
func (db *DB) scans(ctx context.Context) *gorm.DB { return db.under(ctx, db.Limits.Scans) }

// under puts the limit in the query's context. list takes it out again, and runs the query within it.
func (db *DB) under(ctx context.Context, limit ReadLimit) *gorm.DB {
	return db.reader.WithContext(context.WithValue(ctx, limitKey{}, limit))
}

// list runs a query, under the limit that it was started with. With no rows the result is empty, not nil.
func list[T any](query *gorm.DB) ([]T, error) {
	rows, ctx := []T{}, query.Statement.Context
	limit, _ := ctx.Value(limitKey{}).(ReadLimit)
	if limit == nil {
		err := query.Find(&rows).Error
		return rows, failure(err)
	}
	err := limit(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		return failure(query.WithContext(ctx).Find(&rows).Error)
	})
	return rows, err
}

// one runs a query for a single row, and fails with notFound if there is none.
func one[T any](query *gorm.DB, notFound error) (row T, err error) {
	rows, err := list[T](query)
	switch {
	case err != nil:
		return row, err
	case len(rows) == 0:
		return row, notFound
	}
	return rows[0], nil
}

// ByID selects columns from the rows of a table that have the given ids. An id that has no row is not in the result.
func (db *DB) ByID[T any](ctx context.Context, table, columns string, ids []uint64, mode model.ReadMode, idOf func(T) uint64) (map[uint64]T, error) {
	query := db.lookups(ctx).Table(table).Select(columns).Where(map[string]any{"id": ids})
	if mode == model.LockingRead {
		query = query.Clauses(clause.Locking{Strength: "SHARE", Options: "NOWAIT"})
		if err := db.waitForSQLiteWriter(ctx); err != nil {
			return nil, err
		}
	}
	rows, err := list[T](query)
	found := make(map[uint64]T, len(rows))
	for _, row := range rows {
		found[idOf(row)] = row
	}
	return found, err
}

// pageOf reads one page of a table. ids is an inner query that selects from an index alone,
// so the rows that OFFSET skips are never fetched.
func pageOf(query *gorm.DB, table string, ids *gorm.DB, order string, page model.Page) *gorm.DB {
	ids = ids.Table(table).Order(order).Limit(page.Size).Offset(page.Offset())
	return query.Raw(fmt.Sprintf("SELECT * FROM (?) AS page JOIN %s USING (id) ORDER BY %s", table, order), ids)
}

// useIndex is a hint to put before the selected columns. On a large table MySQL may otherwise read all of another index, and sort.
// Unlike FORCE INDEX, a hint does not fail when the index is missing. SQLite takes it for a comment.
func useIndex(table, indexes string) string { return "/*+ INDEX(" + table + " " + indexes + ") */ " }

// ORM is for the lab, which keeps tables of its own. Its queries run under no limit.
func (db *DB) ORM(ctx context.Context) *gorm.DB { return db.reader.WithContext(ctx) }

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return failure(db.reader.WithContext(Quiet(ctx)).Exec("SELECT 1").Error)
}

// Close releases the connections.
func (db *DB) Close() {
	for _, release := range db.closers {
		_ = release()
	}
}
