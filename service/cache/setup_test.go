package cache

import (
	"context"
	"encoding/json"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/config"
	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/internal/seed"
	"shopreview/internal/stores"
	"shopreview/model"
	"shopreview/repo"
	. "shopreview/test/testenv"
)

func TestMain(m *testing.M) { Main(m) }

// world is a seeded database and a Redis.
type world struct {
	*testing.T
	*stores.Stores
	redis redis.UniversalClient
}

func eachWorld(t *testing.T, test func(world)) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		st, err := stores.Open(t.Context(), where, logging.Discard())
		Must(t, err)
		t.Cleanup(st.Close)
		Must(t, st.DB.Migrate(t.Context(), seed.Sample()))
		w := world{T: t, Stores: st}
		w.redis = w.dial()
		test(w)
	})
}

func eachStrategy(t *testing.T, test func(world, Strategy)) {
	t.Parallel()
	for _, strategy := range []Strategy{Passthrough, Mutex, Logical} {
		t.Run(string(strategy), func(t *testing.T) { eachWorld(t, func(w world) { test(w, strategy) }) })
	}
}

func (w world) dial() redis.UniversalClient {
	client, err := redisconn.Dial(w.RedisURL)
	Must(w, err)
	w.Cleanup(func() { _ = client.Close() })
	return client
}

const localBytes = 4 << 20

// replica is one process's cache of shops. A test forces an ordering by pausing it at one of its points.
type replica struct {
	*Cache[model.Shop]
	w                                       world
	afterMiss, beforeLoad, loaded, afterDEL point
	failLoad, failDEL                       atomic.Bool
}

func (w world) replica(strategy Strategy) *replica {
	r := &replica{w: w}
	client := w.dial()
	client.AddHook(r)
	options := Options{Strategy: strategy, TTL: 30 * time.Minute, NullTTL: 2 * time.Minute, LocalBytes: localBytes}
	group := NewGroup(options, client, &redisconn.Invalidations{}, logging.Discard())
	r.Cache = New(group, Source[model.Shop]{Name: "shop", Load: r.loadShops, NotFound: model.ErrShopNotFound, HotFor: model.Shop.HotFor})
	return r
}

func (r *replica) update(write func(*repo.Tx) (uint64, error)) (uint64, error) {
	return r.Update(r.w.Context(), r.w.DB.ShopWriter(repo.NewRow), write)
}

// point runs an action the next time that the replica passes it.
type point struct{ action atomic.Pointer[func()] }

func (p *point) once(action func()) { p.action.Store(&action) }

// pause returns a channel that closes when the replica is held at the point, and the way to let it go.
func (p *point) pause() (reached <-chan struct{}, resume func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	p.once(func() { close(arrived); <-released })
	return arrived, func() { close(released) }
}

func (p *point) pass() {
	if action := p.action.Swap(nil); action != nil {
		(*action)()
	}
}

func (r *replica) loadShops(ctx context.Context, ids []uint64, mode model.ReadMode) (map[uint64]model.Shop, error) {
	if r.failLoad.Load() {
		return nil, model.ErrDatabaseDown
	}
	r.beforeLoad.pass()
	defer r.loaded.pass()
	return r.w.DB.Shops(ctx, ids, mode)
}

func (r *replica) DialHook(next redis.DialHook) redis.DialHook { return next }

func (r *replica) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		if cmd.Name() == "get" && err != nil {
			r.afterMiss.pass()
		}
		return err
	}
}

func (r *replica) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		last := cmds[len(cmds)-1]
		if last.Name() != "del" {
			return next(ctx, cmds)
		}
		if r.failDEL.Load() {
			last.SetErr(io.ErrUnexpectedEOF)
			return last.Err()
		}
		defer r.afterDEL.pass()
		return next(ctx, cmds)
	}
}

func (r *replica) name(id uint64) string {
	r.w.Helper()
	var shop model.Shop
	answer, err := r.Get(r.w.Context(), id)
	if err == nil {
		err = json.Unmarshal(answer.JSON, &shop)
	}
	if err != nil {
		r.w.Errorf("shop %d: %v", id, err)
	}
	return shop.Name
}

func rename(id uint64, name model.Line) func(*repo.Tx) (uint64, error) {
	return func(tx *repo.Tx) (uint64, error) {
		return id, tx.UpdateShop(model.ShopInput{ID: new(model.Whole(id)), Name: &name})
	}
}

func (r *replica) rename(id uint64, name model.Line) {
	r.w.Helper()
	if _, err := r.update(rename(id, name)); err != nil {
		r.w.Errorf("renaming shop %d: %v", id, err)
	}
}

func (r *replica) insert() uint64 {
	id, err := r.update(func(tx *repo.Tx) (uint64, error) { return tx.InsertShop(model.Shop{Name: "new", TypeID: 1}) })
	Must(r.w, err)
	return id
}

func (w world) exists(key string) bool { return w.redis.Exists(w.Context(), key).Val() == 1 }

func inBackground(work func()) (finished <-chan struct{}) {
	done := make(chan struct{})
	go func() { defer close(done); work() }()
	return done
}
