package handler

import (
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener whose connections are in memory, so that a test's clock can skip ahead.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func TestStalledAndIdleConnectionsAreClosed(t *testing.T) {
	for request, limit := range map[string]time.Duration{
		"":                                  10 * time.Second,
		"GET / HTTP/1.1\r\nHost: a\r\n\r\n": 2 * time.Minute,
		"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{": 10 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			listener := make(pipes)
			go func() { _ = Serve(t.Context(), listener, http.NotFoundHandler()) }()
			client, server := net.Pipe()
			defer client.Close()
			listener <- server
			start := time.Now()
			_ = client.SetDeadline(start.Add(time.Hour))
			_, _ = io.WriteString(client, request)
			_, _ = io.Copy(io.Discard, client)
			if open := time.Since(start); open > limit+time.Second {
				t.Errorf("after %q the connection stayed open for %v, want at most %v", request, open, limit)
			}
		})
	}
}
