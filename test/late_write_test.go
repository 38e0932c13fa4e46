//go:build unix

package test

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

// connect returns two functions. One sends a request on a new connection, and the other hangs up.
func (a app) connect() (send func(request, token, body string), hangUp func()) {
	conn, err := net.Dial("tcp", a.Addr)
	Must(a.t, err)
	a.t.Cleanup(func() { _ = conn.Close() })
	send = func(request, token, body string) {
		_, err := fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: a\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n%s", request, token, len(body), body)
		Must(a.t, err)
	}
	// Close would send nothing while a process that another test is starting still shares the socket.
	return send, func() { _ = conn.(*net.TCPConn).CloseWrite() }
}

// net/http looks for a hang-up only when the body has been read, so it never sees one after this body.
const unreadBody = "{}"

func TestWriteWhoseCallerHasGoneDoesNotRun(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		a := start(t, where)
		token, before := a.login(phone), a.name(1)
		for _, write := range []struct{ request, token, body string }{
			{"PUT /shop", admin, `{"id":1,"name":"late"}`},
			{"POST /user/logout", token, unreadBody},
		} {
			a.Pause()
			send, hangUp := a.connect()
			send(write.request, write.token, write.body)
			hangUp()
			a.Resume()
			Equal(t, write.request, a.logged(write.request+`  (\d+)`), "503")
		}
		Equal(t, "name", a.name(1), before)
		a.call(200, "GET", "/user/me", token, "")
	})
}

func TestWriteWhoseCallerGoesHalfwayDoesNotCommit(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	where, mysql, _ := throughProxies(t, where)
	a := start(t, where)
	token, before := a.login(phone), a.get("/blog/1").text("data.liked")
	send, hangUp := a.connect()
	mysql.on(func(chunk []byte, toServer bool) bool {
		if toServer && strings.Contains(string(chunk), "UPDATE") {
			hangUp()
		}
		return true
	})
	send("PUT /blog/like/1", token, unreadBody)
	Equal(t, "status", a.logged(`PUT /blog/like/1  (\d+)`), "503")
	a.logged("ROLLBACK")
	Equal(t, "likes", a.get("/blog/1").text("data.liked"), before)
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
