package repo

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"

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
	// Replicas that start together take turns. The lock goes when its connection does.
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var locked bool
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK(?, 600)", db.lockName("migrate")).Scan(&locked); err != nil {
		return err
	} else if !locked {
		return errors.New("another replica has been migrating for ten minutes")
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
	return db.seed(ctx, sample)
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
	return db.Transaction(quiet(ctx), func(tx *Tx) error {
		if err := tx.insert(sample); err != nil {
			return err
		}
		return setSetting(tx.orm, "seed", "none")
	})
}
