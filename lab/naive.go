package lab

import (
	"encoding/json"
	"fmt"
	"time"

	"shopreview/model"
	"shopreview/repo"
)

// The parts that the broken variants are made of.

// naiveGet is lesson 02 with no defence: look in Redis, else query and store.
func (t *trial) naiveGet(id uint64) (row, error) {
	if r, hit := t.get(id); hit {
		return r, nil
	}
	t.step("reader", "GET: miss")
	return t.queryAndStore(id)
}

func (t *trial) queryAndStore(id uint64) (row, error) {
	rows, err := t.load(t.ctx, []uint64{id}, model.PlainRead)
	if r, exists := rows[id]; exists {
		t.set("reader", r, time.Minute)
	}
	return rows[id], err
}

func (t *trial) key(id uint64) string { return fmt.Sprintf("cache:%s:%d", t.name, id) }

func (t *trial) get(id uint64) (r row, hit bool) {
	value, err := t.redis.Get(t.ctx, t.key(id)).Bytes()
	return r, err == nil && json.Unmarshal(value, &r) == nil
}

func (t *trial) set(actor string, r row, lifetime time.Duration) {
	value, _ := json.Marshal(r) // two numbers always encode
	t.check(t.redis.Set(t.ctx, t.key(r.ID), value, lifetime).Err())
	t.step(actor, "SET v%d", r.Version)
}

func (t *trial) del() {
	t.check(t.redis.Del(t.ctx, t.key(1)).Err())
	t.step("writer", "DEL entry")
}

// commit updates row 1 in a transaction. Whatever is in beforeCommit happens inside it.
func (t *trial) commit(actor string, beforeCommit ...func()) (written row) {
	err := t.db.Writer("lab", 1).Transaction(t.ctx, func(tx *repo.Tx) (err error) {
		written, err = t.update(tx, actor, 1)
		for _, step := range beforeCommit {
			step()
		}
		return err
	})
	t.step(actor, "COMMIT")
	t.acknowledge(written, err)
	return written
}
