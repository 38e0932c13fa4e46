// Package migrations holds the numbered SQL that builds the schema, in a folder per database.
//
// MySQL cannot roll DDL back, so each of its files must be safe to run a second time.
package migrations

import "embed"

// Files has the folders mysql and sqlite.
//
//go:embed mysql sqlite
var Files embed.FS
