package test

import (
	"net"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

// proxy stands between a replica and one of the test's own servers.
type proxy struct {
	addr string
	cut  atomic.Bool // refuse new connections, and drop the rest

	// meddle sees each chunk before it is passed on, and may hold it up. If it returns false, the connection is dropped.
	meddle atomic.Pointer[func(chunk []byte, toServer bool) bool]
}

func newProxy(t *testing.T, target string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	p := &proxy{addr: listener.Addr().String()}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(near, target)
		}
	}()
	return p
}

func (p *proxy) serve(near net.Conn, target string) {
	defer near.Close()
	if p.cut.Load() {
		return
	}
	far, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	var both sync.WaitGroup
	both.Go(func() { p.copy(far, near, true) })
	both.Go(func() { p.copy(near, far, false) })
	both.Wait()
}

func (p *proxy) copy(to, from net.Conn, toServer bool) {
	defer to.Close()
	defer from.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if meddle := p.meddle.Load(); err != nil || p.cut.Load() || meddle != nil && !(*meddle)(buffer[:n], toServer) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (p *proxy) on(meddle func(chunk []byte, toServer bool) bool) { p.meddle.Store(&meddle) }

// throughProxies returns the same stores, each behind a proxy.
func throughProxies(t *testing.T, where config.Stores) (_ config.Stores, mysql, redis *proxy) {
	mysqlAddr := regexp.MustCompile(`\((.*)\)`).FindStringSubmatch(where.MySQLDSN)[1]
	mysql, redis = newProxy(t, mysqlAddr), newProxy(t, strings.TrimPrefix(where.RedisURL, "redis://"))
	return config.Stores{MySQLDSN: strings.Replace(where.MySQLDSN, mysqlAddr, mysql.addr, 1), RedisURL: "redis://" + redis.addr}, mysql, redis
}
