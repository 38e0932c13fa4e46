// Package migrations holds the SQL that builds the schema.
//
// The numbered files are in a folder per database. Each start runs all of MySQL's again, to bring back
// a table that was dropped, so they must be safe to repeat. The number 003 is taken, and must not be used again.
package migrations

import "embed"

// Files has the folders mysql and sqlite.
//
//go:embed mysql sqlite
var Files embed.FS

// Indexes is the same for both databases. Each start adds those that are missing.
//
//go:embed indexes.sql
var Indexes string
