package handler

import (
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// For each request, net/http clears a connection's deadlines five times when none is set.
// Each of those calls takes a lock in the runtime, and together they slow a cache hit, so our connections skip them.

type skippingListener struct{ net.Listener }

func (l skippingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &skippingConn{TCPConn: tcp}, nil
	}
	return conn, err
}

type skippingConn struct {
	*net.TCPConn
	hasReadDeadline, hasWriteDeadline atomic.Bool
}

func (c *skippingConn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}

func (c *skippingConn) SetReadDeadline(t time.Time) error {
	if had := c.hasReadDeadline.Swap(!t.IsZero()); !had && t.IsZero() {
		return nil
	}
	return c.TCPConn.SetReadDeadline(t)
}

func (c *skippingConn) SetWriteDeadline(t time.Time) error {
	if had := c.hasWriteDeadline.Swap(!t.IsZero()); !had && t.IsZero() {
		return nil
	}
	return c.TCPConn.SetWriteDeadline(t)
}
