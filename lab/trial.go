package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/internal/stores"
	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

const scratchRows = 500

// lookup is a way to read a row. An absent row is the zero row.
type lookup func(id uint64) (row, error)

// trial is one run of one variant: its stores, its own keys, and its measurements.
type trial struct {
	*meter
	ctx   context.Context
	db    *repo.DB
	table scratch
	redis redis.UniversalClient
	name  string // its keys are cache:<name>:<id>

	queryTime time.Duration // added to each lookup, to stand for a costly query
	afterLoad func()        // each is called once, to force an ordering
	afterDEL  func()
	others    sync.WaitGroup
}

func runTrial(ctx context.Context, st *stores.Stores, table scratch, n int, v variant) (Result, error) {
	if err := table.Reset(ctx); err != nil {
		return Result{}, err
	}
	rdb, err := redisconn.Dial(st.RedisURL)
	if err != nil {
		return Result{}, err
	}
	defer rdb.Close()
	t := &trial{meter: newMeter(), ctx: ctx, db: st.DB, table: table, redis: rdb, name: fmt.Sprintf("%s:%d", table.Name, n)}
	rdb.AddHook(deleteSpy{t})
	v.run(t)
	t.others.Wait()
	return t.result(v), ctx.Err()
}

// source is the scratch table, as the product's cache sees it.
func (t *trial) source() cache.Source[row] {
	return cache.Source[row]{Name: t.name, Load: t.load, NotFound: model.ErrShopNotFound}
}

// product returns the product's own cache, as one replica has it by default.
func (t *trial) product(source cache.Source[row]) *cache.Cache[row] {
	return cache.New(t.group(t.redis), source)
}

func (t *trial) group(rdb redis.UniversalClient) *cache.Group {
	return cache.NewGroup(cache.Options{Strategy: cache.Mutex, TTL: time.Minute, NullTTL: time.Minute}, rdb, &redisconn.Invalidations{}, logging.Discard())
}

func (t *trial) through(c *cache.Cache[row]) lookup {
	return func(id uint64) (r row, err error) {
		answer, err := c.Get(t.ctx, id)
		if errors.Is(err, model.ErrShopNotFound) {
			return r, nil
		} else if err != nil {
			return r, err
		}
		return r, json.Unmarshal(answer.JSON, &r)
	}
}

// replicas spreads lookups over four of the product's caches, which share only Redis and the database.
func (t *trial) replicas(source cache.Source[row]) lookup {
	turns := make(chan lookup, 4)
	for range cap(turns) {
		turns <- t.through(t.product(source))
	}
	return func(id uint64) (row, error) {
		next := <-turns
		turns <- next
		return next(id)
	}
}

// load is every variant's way to the database, so all are counted alike.
func (t *trial) load(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]row, error) {
	defer t.query()()
	rows, err := t.table.Rows(ctx, ids, mode)
	statement := map[model.ReadMode]string{model.PlainRead: "SELECT", model.LockingRead: "SELECT FOR SHARE"}[mode]
	if errors.Is(err, model.ErrRowBusy) {
		t.step("reader", "%s: refused, a writer holds the row", statement)
	} else {
		t.step("reader", "%s: v%d", statement, rows[ids[0]].Version)
	}
	t.sleep(t.queryTime)
	t.fire(&t.afterLoad)
	return rows, err
}

// update is every variant's UPDATE.
func (t *trial) update(tx *repo.Tx, actor string, by int) (row, error) {
	defer t.query()()
	r, err := t.table.Raise(tx, 1, by)
	t.step(actor, "UPDATE to v%d", r.Version)
	return r, err
}

// read makes one measured request.
func (t *trial) read(get lookup, id uint64) {
	done := t.request(id)
	done(get(id))
}

// readOn shows what a race has left in Redis: it goes on reading, slower than the local tier could help.
func (t *trial) readOn(get lookup) {
	t.others.Wait()
	t.endTimeline(func() (row, error) { return get(1) })
	for range 10 {
		t.sleep(cache.Window)
		t.read(get, 1)
	}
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

// meanwhile lets another request run, and returns when it has finished or is evidently waiting for us.
func (t *trial) meanwhile(request func()) {
	done := make(chan struct{})
	t.others.Go(func() { request(); close(done) })
	select {
	case <-done:
	case <-time.After(150 * time.Millisecond):
	}
}

func (t *trial) sleep(d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-t.ctx.Done():
		}
	}
}

func (t *trial) fire(hook *func()) {
	t.mu.Lock()
	once := *hook
	*hook = nil
	t.mu.Unlock()
	if once != nil {
		once()
	}
}

// deleteSpy is a go-redis hook. It fires afterDEL between the product's DEL and its COMMIT.
type deleteSpy struct{ *trial }

func (deleteSpy) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (deleteSpy) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (s deleteSpy) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := next(ctx, cmds)
		if actor, ok := ctx.Value(actorKey{}).(string); ok && cmds[len(cmds)-1].Name() == "del" {
			s.step(actor, "DEL entry and lock")
			s.fire(&s.afterDEL)
			s.step(actor, "COMMIT")
		}
		return err
	}
}

type actorKey struct{}

// write changes row 1 through the product's cache.
func (t *trial) write(c *cache.Cache[row], actor string) {
	var written row
	_, err := cache.Update(context.WithValue(t.ctx, actorKey{}, actor), c, t.db.Writer("lab", 1), func(tx *repo.Tx) (_ uint64, err error) {
		written, err = t.update(tx, actor, 1)
		return 1, err
	})
	t.step(actor, "replies, one window later")
	t.acknowledge(written, err)
}
