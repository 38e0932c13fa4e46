package repo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"

	"shopreview/internal/logging"
)

// poolSize covers the concurrency limits on reads (16) and writes (8), and housekeeping.
// MySQL allows 151 connections by default, which is five servers.
const poolSize = 28

// OpenMySQL connects to the database that a DSN names.
func OpenMySQL(ctx context.Context, dsn string, log *logging.Log) (*DB, error) {
	cfg, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	cfg.Logger = &mysql.NopLogger{} // errors reach the log through their callers
	cfg.Timeout = time.Second
	cfg.ParseTime = true
	cfg.InterpolateParams = true // one round trip per statement
	cfg.ClientFoundRows = true   // an UPDATE that changes nothing still counts its row
	_ = cfg.Apply(mysql.Charset("utf8mb4", "utf8mb4_general_ci"))

	pool, err := openPool(cfg, map[string]string{
		"autocommit":               "1",
		"transaction_isolation":    "'READ-COMMITTED'", // no gap locks, so writers of different rows never deadlock
		"innodb_lock_wait_timeout": "1",                // Cancelling a statement does not stop it inside MySQL, but these three do.
		"lock_wait_timeout":        "1",
		"max_execution_time":       strconv.FormatInt(queryTimeout.Milliseconds(), 10),
	})
	if err != nil {
		return nil, err
	}
	if err := checkServer(ctx, cfg); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	orm, err := gorm.Open(gormmysql.New(gormmysql.Config{Conn: pool, SkipInitializeWithVersion: true}), gormConfig(log))
	db := &DB{reader: orm, writer: orm, mysql: cfg, log: log, closers: []func() error{pool.Close}}
	if err == nil { // A dump copies neither the server's id nor the database's name.
		err = pool.QueryRowContext(ctx, "SELECT CONCAT(@@server_uuid, '/', DATABASE())").Scan(&db.Identity)
	}
	return db, err
}

// openPool opens connections that have the given session variables.
func openPool(cfg *mysql.Config, session map[string]string) (*sql.DB, error) {
	cfg = cfg.Clone()
	if cfg.Params == nil {
		cfg.Params = map[string]string{}
	}
	maps.Copy(cfg.Params, session)
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, fmt.Errorf("MYSQL_DSN: %w", err)
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	return pool, nil
}

// checkServer gives a starting MySQL five seconds, and says what to do about one that will not serve.
func checkServer(ctx context.Context, cfg *mysql.Config) error {
	pool, err := openPool(cfg, nil) // an old server would refuse our session variables before telling its version
	if err != nil {
		return err
	}
	defer pool.Close()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	var version string
	ask := func() error { return pool.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version) }
	for err = ask(); err != nil && errorNumber(err) == 0; err = ask() {
		if time.Sleep(250 * time.Millisecond); ctx.Err() != nil {
			break
		}
	}
	major, _ := strconv.Atoi(strings.Split(version, ".")[0])
	switch number := errorNumber(err); {
	case number == accessDenied || number == databaseDenied:
		return fmt.Errorf("MySQL at %s refused the login: check the user, password and database in MYSQL_DSN (%w)", cfg.Addr, err)
	case number == unknownDatabase:
		return fmt.Errorf("MySQL at %s has no database %q: run CREATE DATABASE `%[2]s`, or correct MYSQL_DSN", cfg.Addr, cfg.DBName)
	case number == unknownVariable:
		return fmt.Errorf("MYSQL_DSN has an option that MySQL does not know: remove it (%w)", err)
	case err != nil:
		return fmt.Errorf("cannot reach MySQL at %s: start it, or correct MYSQL_DSN (%w)", cfg.Addr, err)
	case major < 8 || strings.Contains(version, "MariaDB"):
		return fmt.Errorf("the server at %s is version %s: point MYSQL_DSN at MySQL 8 or later, which has FOR SHARE NOWAIT", cfg.Addr, version)
	}
	return nil
}
