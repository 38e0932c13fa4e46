package repo

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/glebarez/sqlite"
	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"

	"shopreview/internal/logging"
)

// OpenSQLite opens the embedded database in dir. It admits one process at a time:
// a second one would have its own embedded Redis, which the first one's writes never reach.
func OpenSQLite(dir string, log *logging.Log) (*DB, error) {
	unusable := func(err error) error {
		return fmt.Errorf("cannot keep the database in %s: set DATA_DIR to a folder you can write to (%w)", dir, err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unusable(err)
	}
	lock := flock.New(filepath.Join(dir, "shopreview.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, unusable(err)
	} else if !locked {
		return nil, fmt.Errorf("another shopreview is using %s: stop it, or set another DATA_DIR; several servers need MYSQL_DSN and REDIS_URL", dir)
	}

	host, _ := os.Hostname() // Without a name, the path alone identifies the database.
	path, err := filepath.Abs(dir)
	if err != nil {
		return nil, unusable(err)
	}
	db := &DB{Identity: host + ":" + path, sqliteWrite: semaphore.NewWeighted(1), log: log}
	open := func(connections int, more string) (*gorm.DB, error) {
		const options = "?_pragma=busy_timeout(400)&_pragma=journal_mode(WAL)&_txlock=immediate"
		pool, err := sql.Open(sqlite.DriverName, "file:"+uriPath.Replace(filepath.Join(path, "shopreview.db"))+options+more)
		if err != nil {
			return nil, err
		}
		pool.SetMaxOpenConns(connections)
		pool.SetMaxIdleConns(connections)
		db.closers = append(db.closers, pool.Close)
		return gorm.Open(sqlite.Dialector{Conn: pool}, gormConfig(log))
	}
	const roomForBulkInserts = "&_pragma=cache_size(-32000)&_pragma=temp_store(memory)" // 32 MB of pages
	if db.writer, err = open(1, roomForBulkInserts); err == nil {
		db.reader, err = open(poolSize, "")
	}
	db.closers = append(db.closers, lock.Close)
	if err != nil {
		db.Close()
		return nil, unusable(err)
	}
	return db, nil
}

// uriPath escapes the characters of a folder's name that would end the path of a URI.
var uriPath = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23")

// waitForSQLiteWriter stands in for FOR SHARE, which SQLite does not have: it waits until our open transaction has ended.
// A transaction that is still waiting for another program's lock has changed nothing, so it holds up nobody.
func (db *DB) waitForSQLiteWriter(ctx context.Context) error {
	if db.sqliteWrite == nil {
		return nil
	}
	if err := db.sqliteWrite.Acquire(ctx, 1); err != nil {
		return failure(err)
	}
	db.sqliteWrite.Release(1)
	return nil
}
