package lab

import (
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
)

func doubleCheck() Experiment {
	crowd := func(t *trial, get lookup) {
		t.queryTime = 30 * time.Millisecond
		t.traffic(30, 0, func(int) { t.read(get, 1) })
	}
	return Experiment{
		Name: "double-check", Title: "The second look, inside the lock", Lessons: "10, 12",
		Setup: "30 requests miss the same user at once, and queue for its lock. The query takes 30 ms.",
		variants: []variant{
			{"lock, no second look", "", func(t *trial) { crowd(t, t.lockWithoutLooking) }},
			{"lock, second look", "service/cache/mutex.go", func(t *trial) { crowd(t, t.replicas(t.source())) }},
		},
	}
}

// lockWithoutLooking only makes the queries take turns: each waiter runs its own when it gets the lock.
func (t *trial) lockWithoutLooking(id uint64) (row, error) {
	if user, hit := t.get(id); hit {
		return user, nil
	}
	lock := redsync.New(goredis.NewPool(t.redis)).NewMutex("lock:{"+t.key(id)+"}", redsync.WithTries(500), redsync.WithRetryDelay(40*time.Millisecond))
	if err := lock.LockContext(t.ctx); err != nil {
		return row{}, err
	}
	defer func() { _, _ = lock.Unlock() }()
	return t.queryAndStore(id)
}
