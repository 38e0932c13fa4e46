//go:build unix

package test

import (
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

func TestWriteWhoseCallerHasGoneDoesNotRun(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		a := start(t, where)
		before := a.name(1)
		a.Signal(syscall.SIGSTOP)
		conn, err := net.Dial("tcp", a.Addr)
		Must(t, err)
		const body = `{"id":1,"name":"late"}`
		_, err = fmt.Fprintf(conn, "PUT /shop HTTP/1.1\r\nHost: a\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n%s", admin, len(body), body)
		Must(t, err)
		Must(t, conn.Close())
		a.Signal(syscall.SIGCONT)
		Equal(t, "status", a.logged(`PUT /shop  (\d+)`), "503")
		Equal(t, "name", a.name(1), before)
	})
}

func TestWriteThatWaitedTooLongDoesNotRun(t *testing.T) {
	t.Parallel()
	a := start(t, config.Stores{})
	sentAgo := func(ago time.Duration, name string) reply {
		start := fmt.Sprintf("t=%.3f", float64(time.Now().Add(-ago).UnixMilli())/1000)
		return a.send("PUT", "/shop", admin, `{"id":1,"name":"`+name+`"}`, "X-Request-Start", start)
	}
	Equal(t, "a clock that is ahead", sentAgo(-time.Hour, "in time").status, 200)
	Equal(t, "no time left for the COMMIT", sentAgo(1450*time.Millisecond, "late").status, 503)
	Equal(t, "no time left at all", sentAgo(time.Minute, "late").status, 503)
	Equal(t, "name", a.name(1), "in time")
	purchase := a.send("POST", "/voucher-order/seckill/1", a.login(phone), "", "X-Request-Start", "t=1")
	Equal(t, "a purchase", purchase.text("code"), "too_late")
}

func TestNoCommitStartsWithNoTimeLeft(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	where, _, redis := throughProxies(t, where)
	a := start(t, where, "REDIS_URL="+where.RedisURL+"?read_timeout=2s")
	before, began := a.name(1), time.Now()
	redis.on(func(chunk []byte, toServer bool) bool {
		if toServer && strings.Contains(string(chunk), "lock:{cache:shop:1}") {
			time.Sleep(time.Until(began.Add(1460 * time.Millisecond)))
		}
		return true
	})
	Equal(t, "status", a.tryRename(1, "late").status, 503)
	a.logged("ROLLBACK")
	Equal(t, "name", a.name(1), before)
}
