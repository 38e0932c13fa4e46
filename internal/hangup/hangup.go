// Package hangup tells at once whether a request's caller has closed its connection.
//
// net/http ends a request's context for that too, but from another goroutine. A server that has been paused
// finds the request and the hang-up waiting together, and a quick write can commit before that goroutine has run.
package hangup

import (
	"context"
	"net"
	"syscall"
)

type connKey struct{}

// Remember is the server's ConnContext hook.
func Remember(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// Happened asks the operating system whether the caller has hung up. It is false for a context that no request has made.
// The hang-up comes after the request's body, so it may not show until the body has been read.
func Happened(ctx context.Context) (closed bool) {
	conn, ok := ctx.Value(connKey{}).(syscall.Conn)
	if !ok {
		return false
	}
	socket, err := conn.SyscallConn()
	if err == nil {
		err = socket.Control(func(fd uintptr) { closed = atEnd(fd) })
	}
	return closed || err != nil
}
