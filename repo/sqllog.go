package repo

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"shopreview/internal/logging"
)

func gormConfig(log *logging.Log) *gorm.Config {
	return &gorm.Config{Logger: sqlLog{Interface: logger.Discard, log: log}, SkipDefaultTransaction: true, DisableAutomaticPing: true}
}

type quietKey struct{}

// Quiet keeps housekeeping out of the SQL log, whose lines learners count.
func Quiet(ctx context.Context) context.Context { return context.WithValue(ctx, quietKey{}, true) }

func logStatement(ctx context.Context, log *logging.Log, statement string) {
	if ctx.Value(quietKey{}) == nil {
		log.SQL.Printf("%s", statement)
	}
}

// sqlLog is GORM's logger: a line per statement.
type sqlLog struct {
	logger.Interface
	log *logging.Log
}

func (l sqlLog) Trace(ctx context.Context, begin time.Time, statement func() (string, int64), err error) {
	if ctx.Value(quietKey{}) != nil {
		return
	}
	l.log.SQL.Print(time.Now(), func() string {
		sql, rows := statement()
		if err != nil {
			return fmt.Sprintf("%.1000s  (%v)", sql, err)
		}
		return fmt.Sprintf("%.1000s  (rows %d, %s)", sql, rows, logging.Millis(time.Since(begin)))
	})
}
