package repo

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	sqlite "github.com/glebarez/go-sqlite"
	"github.com/go-sql-driver/mysql"

	"shopreview/model"
)

// These are MySQL's error numbers.
const (
	tooManyConnections = 1040
	databaseDenied     = 1044
	accessDenied       = 1045
	unknownDatabase    = 1049
	shuttingDown       = 1053
	unknownVariable    = 1193
	tooManyForUser     = 1203
	lockWaitTimedOut   = 1205
	deadlock           = 1213
	interrupted        = 1317
	tableChanged       = 1412
	queryTimedOut      = 3024
	lockNotGranted     = 3572
	idleTooLong        = 4031
)

// These are SQLite's.
const sqliteBusy, sqliteLocked, sqliteInterrupted = 5, 6, 9

func errorNumber(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	return 0
}

// failure turns a driver's error into a domain error. No failure ever becomes "not found".
func failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errorNumber(err) == lockNotGranted:
		return model.ErrRowBusy
	case mayPass(err):
		return model.ErrDatabaseDown.Because(err)
	}
	return model.ErrInternal.Because(err) // Trying again will not help: a column is missing, for example.
}

// mayPass reports whether the same statement could succeed a little later.
func mayPass(err error) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return slices.Contains([]int{sqliteBusy, sqliteLocked, sqliteInterrupted}, e.Code()&0xff)
	}
	if _, network := errors.AsType[net.Error](err); network {
		return true
	}
	lost := []error{context.Canceled, driver.ErrBadConn, mysql.ErrInvalidConn, sql.ErrTxDone, sql.ErrConnDone, io.EOF, io.ErrUnexpectedEOF}
	return slices.ContainsFunc(lost, func(target error) bool { return errors.Is(err, target) }) || slices.Contains([]uint16{
		tooManyConnections, shuttingDown, tooManyForUser, lockWaitTimedOut, deadlock, interrupted, tableChanged, queryTimedOut, idleTooLong,
	}, errorNumber(err))
}
