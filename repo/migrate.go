package repo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net"
	"regexp"

	"github.com/pressly/goose/v3"

	"shopreview/migrations"
)

// Migrate brings the schema up to date, and seeds a database that was empty.
func (db *DB) Migrate(ctx context.Context, sample Rows) error {
	if db.mysql == nil {
		pool, err := db.writer.DB()
		if err != nil {
			return err
		}
		return db.migrate(ctx, pool, goose.DialectSQLite3, "sqlite", sample)
	}

	pool, err := openPool(db.mysql, nil) // without the time limits: indexing a large table is slow
	if err != nil {
		return err
	}
	defer pool.Close()
	// Servers that start together take turns. The lock goes when its connection does.
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var locked bool
	lock := fmt.Sprintf("shopreview.migrate.%08x", crc32.ChecksumIEEE([]byte(db.mysql.DBName))) // Lock names are server-wide.
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK(?, 600)", lock).Scan(&locked); err != nil {
		return err
	} else if !locked {
		return errors.New("another server has been migrating for ten minutes")
	}
	return db.migrate(ctx, pool, goose.DialectMySQL, "mysql", sample)
}

func (db *DB) migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect, folder string, sample Rows) error {
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, pool, files, goose.WithTableName("shopreview_migration"))
	if err != nil {
		return err
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return err
	}
	for _, migration := range applied {
		db.log.Info.Printf("applied migration %s", migration.Source.Path)
	}
	if db.mysql != nil {
		// An import of the course's hmdp.sql that stops halfway leaves a table dropped. Running the files again brings it back.
		if provider, err = goose.NewProvider(dialect, pool, files, goose.WithDisableVersioning(true)); err != nil {
			return err
		}
		if _, err := provider.Up(ctx); err != nil {
			return err
		}
	}
	db.addMissingIndexes(ctx, pool)
	if err := db.seed(ctx, sample); err != nil {
		return err
	}
	return db.warnOfPartialImport(ctx)
}

var createIndex = regexp.MustCompile(`(?m)^CREATE INDEX (\w+) ON (\w+) .*;`)

// addMissingIndexes runs at every start, because importing hmdp.sql again drops our indexes along with the tables.
func (db *DB) addMissingIndexes(ctx context.Context, pool *sql.DB) {
	schema := db.reader.WithContext(Quiet(ctx)).Migrator()
	for _, index := range createIndex.FindAllStringSubmatch(migrations.Indexes, -1) {
		if statement, name, table := index[0], index[1], index[2]; !schema.HasIndex(table, name) {
			if _, err := pool.ExecContext(ctx, statement); err != nil {
				db.log.Warn.Printf("cannot add the index %s to %s, so some queries will be slow: %v", name, table, err)
			}
		}
	}
}

func (db *DB) warnOfPartialImport(ctx context.Context) error {
	const query = "SELECT EXISTS(SELECT 1 FROM tb_blog) AND NOT EXISTS(SELECT 1 FROM tb_shop)"
	partial, err := one[bool](db.reader.WithContext(Quiet(ctx)).Raw(query), nil)
	if partial && db.mysql != nil {
		host, port, _ := net.SplitHostPort(db.mysql.Addr)
		db.log.Warn.Printf("the database has reviews but no shops: on MySQL 8, an import of hmdp.sql stops halfway with error 1067. "+
			`To import all of it, run this and restart: mysql --init-command="SET SESSION sql_mode='NO_ENGINE_SUBSTITUTION'" `+
			`--default-character-set=utf8mb4 -h %s -P %s -u %s -p %s -e "source hmdp.sql"`, host, port, db.mysql.User, db.mysql.DBName)
	}
	return err
}

// seed inserts as much of the sample as the first migration decided on, once.
func (db *DB) seed(ctx context.Context, sample Rows) error {
	wanted, err := db.Setting(ctx, "seed")
	if err != nil || wanted == "none" {
		return err
	}
	if wanted == "types" {
		sample = Rows{Types: sample.Types}
	}
	return db.transaction(Quiet(ctx), func(tx *Tx) error {
		if err := tx.insert(sample); err != nil {
			return err
		}
		return setSetting(tx.orm, "seed", "none")
	})
}
