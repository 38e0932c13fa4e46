package handler

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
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

// connect starts a server and returns a connection to it. The test waits for the server to stop,
// because stopping can take time, and the clock of synctest stands still once the test has ended.
func connect(t *testing.T, router http.Handler) net.Conn {
	listener, stopped := make(pipes), make(chan error)
	go func() { stopped <- Serve(t.Context(), listener, router) }()
	client, server := net.Pipe()
	listener <- server
	t.Cleanup(func() {
		_ = client.Close()
		if err := <-stopped; err != nil {
			t.Errorf("the server stopped with %v", err)
		}
	})
	return client
}

func TestStalledAndIdleConnectionsAreClosed(t *testing.T) {
	for request, limit := range map[string]time.Duration{
		"":                                  10 * time.Second,
		"GET / HTTP/1.1\r\nHost: a\r\n\r\n": 2 * time.Minute,
		"GET / HTTP/1.1\r\nHo":              10 * time.Second,
		"GET / HTTP/1.1\r\nHost: a\r\n\r\nGET / HT":                       2 * time.Minute,
		"GET / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n": 10 * time.Second,
		"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{":        10 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			client := connect(t, http.NotFoundHandler())
			start := time.Now()
			_ = client.SetDeadline(start.Add(time.Hour))
			_, _ = io.WriteString(client, request)
			_, _ = io.Copy(io.Discard, client)
			if open := time.Since(start); open < limit || open > limit+time.Second {
				t.Errorf("after %q the connection stayed open for %v, want %v", request, open, limit)
			}
		})
	}
}

func TestLongRequestKeepsItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			time.Sleep(time.Hour)
			_, _ = fmt.Fprint(w, "the context's error: ", r.Context().Err())
		}
		client := connect(t, http.HandlerFunc(job))
		_, _ = io.WriteString(client, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n{}")
		if reply, _ := io.ReadAll(client); !strings.HasSuffix(string(reply), "the context's error: <nil>") {
			t.Errorf("the reply is %q", reply)
		}
	})
}
