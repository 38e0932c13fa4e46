package lab

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/redisconn"
	"shopreview/internal/stores"
	"shopreview/repo"
)

// trial is one run of one variant: its stores, its own tables and keys, and its measurements.
type trial struct {
	*meter
	ctx   context.Context
	db    *repo.DB // a copy of its own, so it may set Limits
	redis redis.UniversalClient
	table table

	// name is the trial's own. Any key that has it anywhere in its name is deleted after the run.
	name string
	// tablePrefix is the trial's own too. Any table whose name starts with it is dropped after the run.
	tablePrefix string

	queryTime    time.Duration  // added to each lookup's query, to stand for a costly one
	limit        repo.ReadLimit // the concurrency limit on those queries
	afterLoad    func()         // These two are each called once, to force an ordering.
	beforeCommit func()
	others       sync.WaitGroup // requests that the trial has to wait for before it ends

	skipped text  // A variant sets this if the experiment cannot run here.
	failure error // see must
}

func runTrial(ctx context.Context, st *stores.Stores, space scratch, n int, v variant) (outcome, error) {
	rdb, err := dial(st.RedisURL)
	if err != nil {
		return outcome{}, err
	}
	defer rdb.Close()
	t := &trial{
		meter: newMeter(), ctx: ctx, db: new(*st.DB), redis: rdb,
		name: fmt.Sprintf("%s:%d", space, n), tablePrefix: fmt.Sprintf("%s%s_%d_", tablePrefix, space, n),
		limit: func(_ context.Context, query func() error) error { return query() },
	}
	t.table = table{name: t.tablePrefix + "rows", db: t.db}
	if err := t.table.create(context.WithoutCancel(ctx)); err != nil { // A cancelled CREATE could finish after the clean-up.
		return outcome{}, err
	}
	t.begin()
	v.run(t)
	t.others.Wait()
	measured := t.outcome(v)
	measured.skipped = t.skipped
	return measured, cmp.Or(ctx.Err(), t.failure)
}

// dial gives Redis more time than the server does, so that a busy machine does not look like an outage.
func dial(url string) (redis.UniversalClient, error) {
	rdb, err := redisconn.Dial(url)
	if single, ok := rdb.(*redis.Client); ok {
		return single.WithTimeout(2 * time.Second), nil
	}
	return rdb, err
}

// must reports whether a step of the setting up worked. If it did not, the whole run fails with its error.
func (t *trial) must(err error) bool {
	t.locked(func() { t.failure = cmp.Or(t.failure, err) })
	return err == nil
}

// traffic starts n requests, evenly over a period, without waiting for one before the next.
func (t *trial) traffic(n int, period time.Duration, request func(i int)) {
	var requests sync.WaitGroup
	start := time.Now()
	for i := 0; i < n && t.ctx.Err() == nil; i++ {
		t.sleep(time.Until(start.Add(period * time.Duration(i) / time.Duration(n))))
		requests.Go(func() { request(i) })
	}
	requests.Wait()
}

func (t *trial) sleep(d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-t.ctx.Done():
		}
	}
}

// spy is a go-redis hook that is shown each command after it has run.
type spy func(context.Context, redis.Cmder)

func (spy) DialHook(next redis.DialHook) redis.DialHook { return next }

func (see spy) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		cmd.SetErr(err) // go-redis does this only after the last hook.
		see(ctx, cmd)
		return err
	}
}

func (see spy) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := next(ctx, cmds)
		for _, cmd := range cmds {
			see(ctx, cmd)
		}
		return err
	}
}
