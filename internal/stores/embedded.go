package stores

import (
	"crypto/rand"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
)

// embeddedRedis is miniredis, with a clock, on a loopback port.
type embeddedRedis struct {
	*miniredis.Miniredis
	stopped chan struct{}
}

func startRedis() (*embeddedRedis, error) {
	mini, err := miniredis.Run()
	if err != nil {
		return nil, err
	}
	info := "# Server\r\nredis_version:7.0.0\r\nredis_mode:standalone\r\nrun_id:" + rand.Text() + "\r\n\r\n# Replication\r\nrole:master\r\n"
	mini.Server().SetPreHook(func(client *server.Peer, command string, _ ...string) (handled bool) {
		switch command {
		case "INFO": // the cache and Redis viewers ask who the server is
			client.WriteBulk(info)
		case "POST", "HOST:": // as Redis does, so that a web page cannot send commands inside an HTTP request
			client.Close()
		default:
			return false
		}
		return true
	})
	r := &embeddedRedis{Miniredis: mini, stopped: make(chan struct{})}
	go r.keepTime()
	return r, nil
}

// keepTime makes keys expire, which miniredis does not do by itself.
//
// Each step sorts every key, so the pause between steps grows with their number, to keep the work at 2% of a core.
// A TTL is then less exact: at 100,000 keys, a key may expire about two seconds early or late.
func (r *embeddedRedis) keepTime() {
	for last, pause := time.Now(), time.Duration(0); ; {
		select {
		case <-r.stopped:
			return
		case now := <-time.After(max(pause, 50*time.Millisecond)):
			r.FastForward(now.Sub(last))
			last, pause = now, min(50*time.Since(now), 2*pause+50*time.Millisecond) // One slow step does not stop the clock for long.
		}
	}
}

func (r *embeddedRedis) stop() {
	close(r.stopped)
	r.Close()
}
