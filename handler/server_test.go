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
			listener := make(pipes)
			go func() { _ = Serve(t.Context(), listener, http.NotFoundHandler()) }()
			client, server := net.Pipe()
			defer client.Close()
			listener <- server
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
		listener := make(pipes)
		job := func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			time.Sleep(time.Hour)
			_, _ = fmt.Fprint(w, "the context's error: ", r.Context().Err())
		}
		go func() { _ = Serve(t.Context(), listener, http.HandlerFunc(job)) }()
		client, server := net.Pipe()
		defer client.Close()
		listener <- server
		_, _ = io.WriteString(client, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n{}")
		if reply, _ := io.ReadAll(client); !strings.HasSuffix(string(reply), "the context's error: <nil>") {
			t.Errorf("the reply is %q", reply)
		}
	})
}
