package repo

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"github.com/glebarez/sqlite"
	"github.com/gofrs/flock"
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
		return nil, fmt.Errorf("another shopreview is using %s: stop it, or set another DATA_DIR; replicas need MYSQL_DSN and REDIS_URL", dir)
	}

	db := &DB{log: log}
	open := func(connections int) (*gorm.DB, error) {
		const options = "?_pragma=busy_timeout(1000)&_pragma=journal_mode(WAL)&_txlock=immediate"
		pool, err := sql.Open(sqlite.DriverName, filepath.Join(dir, "shopreview.db")+options)
		if err != nil {
			return nil, err
		}
		pool.SetMaxOpenConns(connections)
		pool.SetMaxIdleConns(connections)
		db.closers = append(db.closers, pool.Close)
		return gorm.Open(sqlite.Dialector{Conn: pool}, gormConfig(log))
	}
	var err error
	if db.writer, err = open(1); err == nil {
		db.reader, err = open(poolSize)
	}
	db.closers = append(db.closers, lock.Close)
	if err != nil {
		db.Close()
		return nil, unusable(err)
	}
	return db, nil
}
