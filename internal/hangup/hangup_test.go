//go:build unix

package hangup

import (
	"context"
	"io"
	"net"
	"testing"
	"time"

	. "shopreview/test/testenv"
)

// connect returns both ends of a connection, and the context of a request on it.
func connect(t *testing.T) (client *net.TCPConn, server net.Conn, ctx context.Context) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	Must(t, err)
	client, err = net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	Must(t, err)
	server, err = listener.Accept()
	Must(t, err)
	t.Cleanup(func() { _, _, _ = client.Close(), server.Close(), listener.Close() })
	return client, server, Remember(t.Context(), server)
}

func TestClosedAndResetConnectionsShow(t *testing.T) {
	for name, linger := range map[string]int{"closed": -1, "reset": 0} {
		client, _, ctx := connect(t)
		Equal(t, "before it is "+name, Happened(ctx), false)
		Must(t, client.SetLinger(linger))
		Must(t, client.Close())
		Eventually(t, 10*time.Second, "the connection is "+name, func() bool { return Happened(ctx) })
		Equal(t, "asked again when it is "+name, Happened(ctx), true)
	}
	Equal(t, "without a connection", Happened(t.Context()), false)
}

func TestNextRequestIsLeftWhole(t *testing.T) {
	client, server, ctx := connect(t)
	_, err := io.WriteString(client, "PUT GET")
	Must(t, err)
	_, err = io.ReadFull(server, make([]byte, len("PUT ")))
	Must(t, err)
	Equal(t, "hung up", Happened(ctx), false)
	Must(t, client.Close())
	next, err := io.ReadAll(server)
	Must(t, err)
	Equal(t, "the next request", string(next), "GET")
}
