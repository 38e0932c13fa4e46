package lab

import (
	"net"
	"time"

	"github.com/redis/go-redis/v9"

	"shopreview/internal/logging"
	"shopreview/internal/redisconn"
	"shopreview/model"
	"shopreview/service/cache"
	"shopreview/service/limit"
)

func outage() Experiment {
	return Experiment{
		Name: "outage", Title: "Outage: Redis is cut off", Lessons: "08",
		Setup: "Redis stops answering. Four waves of 120 requests arrive, half a second apart. Each query takes 25 ms.",
		variants: []variant{
			{"no breaker, no cap", "", cutOff(waitThenQuery)},
			{"breaker and cap", "service/cache/degrade.go", cutOff(degrade)},
		},
	}
}

// waitThenQuery gives Redis a second on every request, and then lets every request at the database.
func waitThenQuery(t *trial, addr string) (lookup, redis.UniversalClient) {
	dead := redis.NewClient(&redis.Options{Addr: addr, ReadTimeout: time.Second, MaxRetries: -1, PoolSize: scratchRows})
	return func(id uint64) (row, error) {
		dead.Get(t.ctx, t.key(id))
		rows, err := t.load(t.ctx, []uint64{id}, model.PlainRead)
		return rows[id], err
	}, dead
}

func degrade(t *trial, addr string) (lookup, redis.UniversalClient) {
	client, _ := redisconn.Dial(addr) // the address is our own listener's
	client.AddHook(redisconn.NewBreaker(addr, logging.Discard()))
	t.db.Limits.Lookups = limit.New().Lookups.Do
	return t.through(cache.New(t.group(client), t.source())), client
}

// cutOff stands a port that never answers in for Redis, so the real one is not disturbed.
func cutOff(design func(t *trial, addr string) (lookup, redis.UniversalClient)) func(*trial) {
	return func(t *trial) {
		silent, err := net.Listen("tcp", "127.0.0.1:0")
		if t.check(err); err != nil {
			return
		}
		defer silent.Close()
		get, client := design(t, silent.Addr().String())
		defer client.Close()

		const waves, size = 4, 120
		t.queryTime = 25 * time.Millisecond
		t.traffic(waves, waves*500*time.Millisecond, func(wave int) {
			t.traffic(size, 0, func(i int) { t.read(get, uint64(wave*size+i+1)) })
		})
		t.figure("queries at once", float64(t.mostAtOnce))
	}
}
