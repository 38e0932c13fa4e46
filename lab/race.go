package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// This file has the steps that races are made of. Each step adds itself to the timeline.

var (
	reader = text{en: "reader", zh: "读请求"}
	writer = text{en: "writer", zh: "写请求"}
)

func (t *trial) key(id uint64) string { return fmt.Sprintf("%s%s:%d", cache.KeyPrefix, t.name, id) }

// peek returns what Redis holds. It is not part of any timeline.
func (t *trial) peek(id uint64) (r row, hit bool) {
	value, err := t.redis.Get(t.ctx, t.key(id)).Bytes()
	if !errors.Is(err, redis.Nil) {
		t.check(err)
	}
	hit = err == nil && json.Unmarshal(value, &r) == nil
	return r, hit
}

func (t *trial) set(actor text, r row) {
	value, _ := json.Marshal(r) // Numbers and strings always encode.
	t.check(t.redis.Set(t.ctx, t.key(r.ID), value, time.Minute).Err())
	t.step(actor, same("SET v%d").with(r.Version))
}

func (t *trial) del(id uint64) {
	t.check(t.redis.Del(t.ctx, t.key(id)).Err())
	t.step(writer, text{en: "DEL entry", zh: "DEL 缓存"})
}

func (t *trial) narrateSelect(mode model.ReadMode, got row, err error) {
	statement := map[model.ReadMode]string{model.PlainRead: "SELECT", model.LockingRead: "SELECT FOR SHARE"}[mode]
	if errors.Is(err, model.ErrRowBusy) {
		t.step(reader, text{en: "%s fails: a writer holds the row", zh: "%s 失败：该行被写请求锁住"}.with(statement))
	} else if err == nil {
		t.step(reader, text{en: "%s gets v%d", zh: "%s 得到 v%d"}.with(statement, got.Version))
	}
}

// update is every variant's UPDATE.
func (t *trial) update(tx *repo.Tx, actor text, id uint64, by int) (row, error) {
	defer t.query()()
	r, err := t.table.raise(tx, id, by)
	t.step(actor, text{en: "UPDATE to v%d", zh: "UPDATE 为 v%d"}.with(r.Version))
	return r, err
}

// transactions runs the transactions of one actor.
type transactions struct {
	t     *trial
	actor text
	id    uint64
}

// Transaction implements cache.Database.
func (w transactions) Transaction(ctx context.Context, work func(*repo.Tx) error) error {
	return w.t.db.Writer(w.t.table.name, w.id).Transaction(ctx, func(tx *repo.Tx) error {
		if err := work(tx); err != nil {
			return err
		}
		w.t.fire(&w.t.beforeCommit)
		w.t.step(w.actor, same("COMMIT"))
		return nil
	})
}

// commit updates a row without telling the cache. The steps in more run inside its transaction, after the UPDATE.
func (t *trial) commit(actor text, id uint64, more ...func(id uint64)) (written row) {
	err := transactions{t: t, actor: actor, id: id}.Transaction(t.ctx, func(tx *repo.Tx) (err error) {
		written, err = t.update(tx, actor, id, 1)
		for _, step := range more {
			step(id)
		}
		return err
	})
	t.acknowledge(written, err)
	return written
}

type actorKey struct{}

// productWriter returns a function that changes a row with the product's own Cache.Update.
func (t *trial) productWriter() func(actor text, id uint64) {
	t.redis.AddHook(spy(func(ctx context.Context, cmd redis.Cmder) {
		if actor, ok := ctx.Value(actorKey{}).(text); ok && cmd.Name() == "del" {
			t.step(actor, text{en: "DEL entry and lock", zh: "DEL 缓存和锁"})
		}
	}))
	c := t.product(cache.Mutex)
	return func(actor text, id uint64) {
		var written row
		ctx, db := context.WithValue(t.ctx, actorKey{}, actor), transactions{t: t, actor: actor, id: id}
		_, err := c.Update(ctx, db, func(tx *repo.Tx) (_ uint64, err error) {
			written, err = t.update(tx, actor, id, 1)
			return id, err
		})
		t.step(actor, text{en: "replies", zh: "返回"})
		t.acknowledge(written, err)
	}
}

// meanwhile lets another request run, and returns when it has finished or is evidently waiting for us.
func (t *trial) meanwhile(request func()) {
	done := make(chan struct{})
	t.others.Go(func() { request(); close(done) })
	select {
	case <-done:
	case <-time.After(200 * time.Millisecond):
	}
}

func (t *trial) fire(hook *func()) {
	var once func()
	t.locked(func() { once, *hook = *hook, nil })
	if once != nil {
		once()
	}
}

const laterReads = 10

// readOn shows what a race has left in Redis. It ends the timeline with what the next reader gets, and measures ten more reads.
func (t *trial) readOn(get lookup) {
	t.others.Wait()
	t.locked(func() { t.narrating = false })
	got, err := get(1)
	if t.check(err); err == nil {
		action := text{en: "a later read gets v%d", zh: "之后的读请求得到 v%d"}.with(got.Version)
		last := step{actor: reader, action: action, stale: got.Version < t.newest(1)}
		t.locked(func() { t.timeline = append(t.timeline, last) })
	}
	for range laterReads {
		t.read(get, 1)
	}
}
