// Package lab runs each cache problem with its defence off and then on, and measures the difference.
//
// A cured variant runs the product's own cache. The broken ones exist only here. A file per experiment.
package lab

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/config"
	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/internal/stores"
	"shopreview/model"
	"shopreview/repo"
)

// Page is the lab's web page, in the folder page.
//
//go:embed page
var Page embed.FS

// Experiment is one problem, and the variants that it compares.
type Experiment struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Lessons string `json:"lessons"`
	Setup   string `json:"setup"`

	variants []variant
}

type variant struct {
	name string
	cure string // the file that holds the cure; "" for a variant that has the problem
	run  func(*trial)
}

// Experiments returns them in the order of the lessons.
func Experiments() []Experiment {
	return []Experiment{updateOrder(), writePatterns(), penetration(), breakdown(), doubleCheck(), avalanche(), outage()}
}

// Names lists the experiments, for a message.
func Names() string {
	var names []string
	for _, e := range Experiments() {
		names = append(names, e.Name)
	}
	return strings.Join(names, ", ")
}

func find(name string) (Experiment, error) {
	all := Experiments()
	i := slices.IndexFunc(all, func(e Experiment) bool { return e.Name == name })
	if i < 0 {
		return Experiment{}, model.InvalidField("experiment", "must be one of "+Names())
	}
	return all[i], nil
}

var errBusy = model.NewError(model.TooMany, "lab_busy", "another experiment is running; try again when it has finished", "另一个实验正在运行，请等它结束后再试")

// Lab runs one experiment at a time, since two would spoil each other's figures.
type Lab struct {
	where config.Stores
	busy  sync.Mutex
}

// New returns a lab on the configured MySQL and Redis. In place of an embedded store it makes a temporary one.
func New(where config.Stores) *Lab { return &Lab{where: where} }

// Run returns a result for each variant of an experiment.
func (l *Lab) Run(ctx context.Context, name string) ([]Result, error) {
	experiment, err := find(name)
	if err != nil {
		return nil, err
	}
	return l.run(ctx, experiment, func(string) {})
}

func (l *Lab) run(ctx context.Context, experiment Experiment, starting func(variant string)) (results []Result, err error) {
	if !l.busy.TryLock() {
		return nil, errBusy
	}
	defer l.busy.Unlock()

	where := l.where
	if where.DataDir, err = os.MkdirTemp("", "shopreview-lab-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(where.DataDir)
	st, err := stores.Open(ctx, where, logging.Discard())
	if err != nil {
		return nil, err
	}
	defer st.Close()
	rdb, err := redisconn.Dial(st.RedisURL)
	if err != nil {
		return nil, err
	}
	defer rdb.Close()
	if err := rdb.Ping(ctx).Err(); err != nil {
		return nil, model.ErrCacheDown.Because(fmt.Errorf("start it, or correct REDIS_URL: %w", err))
	}
	if err := sweep(ctx, st.DB, rdb); err != nil {
		return nil, err
	}

	table := scratch{Name: fmt.Sprintf("lab_%d_%s", time.Now().Unix(), strings.ToLower(rand.Text()[:6])), db: st.DB}
	defer func() { err = errors.Join(err, remove(ctx, table, rdb)) }()
	if err := table.Create(context.WithoutCancel(ctx), scratchRows); err != nil {
		return nil, err
	}
	for i, v := range experiment.variants {
		starting(v.name)
		result, err := runTrial(ctx, st, table, i, v)
		if err != nil {
			return nil, err
		}
		result.Experiment = experiment.Name
		results = append(results, result)
	}
	return results, nil
}

// remove runs even when ctx is over. The table and the locks go first, so that a rebuild still under way cannot store.
func remove(ctx context.Context, table scratch, rdb redis.UniversalClient) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	return errors.Join(table.Drop(ctx), redisconn.DeleteKeys(ctx, rdb, "lock:{cache:"+table.Name+":*", "cache:"+table.Name+":*"))
}

// sweep removes what a run left behind if it was killed outright.
func sweep(ctx context.Context, db *repo.DB, rdb redis.UniversalClient) error {
	tables, err := scratches(ctx, db)
	for _, table := range tables {
		var born int64
		if _, unnamed := fmt.Sscanf(table.Name, "lab_%d_", &born); unnamed == nil && time.Since(time.Unix(born, 0)) > 5*time.Minute {
			err = errors.Join(err, remove(ctx, table, rdb))
		}
	}
	return err
}
