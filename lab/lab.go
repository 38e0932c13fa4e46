// Package lab runs each cache problem with its cure off and then on, and measures the difference.
//
// It compares the product with itself: a variant is the product's own cache with another strategy, or without one technique.
// Only the designs that allow a stale read are written here, because the product has no setting for them.
// Each experiment has a file, which holds its texts too.
package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"shopreview/internal/config"
	"shopreview/internal/logging"
	"shopreview/internal/stores"
	"shopreview/model"
)

var errBusy = model.NewError(model.TooMany, "lab_busy", "another experiment is running; try again when it has finished", "另一个实验正在运行，请等它结束后再试")

// Lab runs one experiment at a time, since two would spoil each other's figures.
type Lab struct {
	where config.Stores
	busy  sync.Mutex
}

// New returns a lab on the configured MySQL and Redis. In place of an embedded store it makes a temporary one.
func New(where config.Stores) *Lab { return &Lab{where: where} }

// run runs each variant of an experiment in turn, and then removes their tables and keys.
func (l *Lab) run(ctx context.Context, experiment Experiment, starting func(variant)) (r report, err error) {
	if !l.busy.TryLock() {
		return r, errBusy
	}
	defer l.busy.Unlock()

	where := l.where
	if where.DataDir, err = os.MkdirTemp("", "shopreview-lab-"); err != nil {
		return r, err
	}
	defer os.RemoveAll(where.DataDir)
	st, err := stores.Open(ctx, where, logging.Discard())
	if err != nil {
		return r, err
	}
	defer st.Close()
	rdb, err := dial(st.RedisURL)
	if err != nil {
		return r, err
	}
	defer rdb.Close()
	if err := rdb.Ping(ctx).Err(); err != nil {
		return r, model.ErrCacheDown.Because(fmt.Errorf("start it, or correct REDIS_URL: %w", err))
	}
	if err := sweep(ctx, st.DB, rdb); err != nil {
		return r, err
	}

	space := newScratch()
	defer func() { err = errors.Join(err, space.remove(ctx, st.DB, rdb)) }()
	r.Experiment = experiment
	for i, v := range experiment.variants {
		starting(v)
		measured, err := runTrial(ctx, st, space, i, v)
		if err != nil {
			return r, err
		}
		if r.outcomes = append(r.outcomes, measured); measured.skipped != (text{}) {
			break
		}
	}
	return r, nil
}
