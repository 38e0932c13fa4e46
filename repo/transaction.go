package repo

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"shopreview/internal/hangup"
	"shopreview/model"
)

// commitTime is how much of its time a request must have left for us to start its COMMIT.
const commitTime = 100 * time.Millisecond

// Tx is a transaction. Every write that a request makes is one of its methods.
type Tx struct{ orm *gorm.DB }

// ORM is for the lab, which keeps tables of its own.
func (tx *Tx) ORM() *gorm.DB { return tx.orm }

var forUpdate = clause.Locking{Strength: "UPDATE"}

// Writer runs transactions on one row. The write limit needs to know which row that is.
type Writer struct {
	db    *DB
	table string
	id    uint64
}

// NewRow is the id of a row that is about to be inserted.
const NewRow = 0

// Writer returns the Writer of a row.
func (db *DB) Writer(table string, id uint64) Writer { return Writer{db: db, table: table, id: id} }

// Transaction commits what work did, or rolls it back if work returns an error.
func (w Writer) Transaction(ctx context.Context, work func(*Tx) error) error {
	if w.db.Limits.Writes == nil {
		return w.db.transaction(ctx, work)
	}
	return w.db.Limits.Writes(ctx, w.table, w.id, func() error { return w.db.transaction(ctx, work) })
}

// transaction never commits for a caller who has given up. Otherwise:
//  1. A sends the name "old" to a server that is paused, and gives up.
//  2. A sends the name "new" to another server, and is told that it is written.
//  3. The first server resumes, and writes "old".
func (db *DB) transaction(caller context.Context, work func(*Tx) error) error {
	if tooLate(caller) {
		return model.ErrTooLate
	}
	// A cancelled statement would go on waiting for its lock inside MySQL, outside our limits. So only the deadline ends one.
	ctx := context.WithoutCancel(caller)
	if deadline, has := caller.Deadline(); has {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	tx := db.writer.WithContext(ctx).Begin()
	if tx.Error != nil {
		return failure(tx.Error)
	}
	logStatement(ctx, db.log, "BEGIN")
	if db.sqliteWrite != nil {
		_ = db.sqliteWrite.Acquire(context.Background(), 1) // Readers hold it only for an instant.
		defer db.sqliteWrite.Release(1)
	}

	err := work(&Tx{orm: tx})
	if err == nil && tooLate(caller) {
		err = model.ErrTooLate
	}
	if err != nil {
		_ = db.finish(ctx, "ROLLBACK", tx.Rollback) // If this is lost, so is the connection, and that rolls back too.
		return err
	}
	return db.finish(ctx, "COMMIT", tx.Commit)
}

func tooLate(caller context.Context) bool {
	deadline, has := caller.Deadline()
	return caller.Err() != nil || hangup.Happened(caller) || has && time.Until(deadline) < commitTime
}

// finish ends a transaction. The driver ignores the context here, and a frozen MySQL must not hold the request.
// On SQLite we always wait, because locking reads may go on only when the commit is over.
func (db *DB) finish(ctx context.Context, statement string, end func() *gorm.DB) error {
	logStatement(ctx, db.log, statement)
	if db.mysql == nil {
		return failure(end().Error)
	}
	done := make(chan error, 1)
	go func() { done <- end().Error }()
	select {
	case err := <-done:
		return failure(err)
	case <-ctx.Done():
		return failure(ctx.Err())
	}
}
