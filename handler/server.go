package handler

import (
	"context"
	"net"
	"net/http"
	"time"

	"shopreview/internal/hangup"
)

// Serve answers requests until ctx ends, and then lets those in progress finish.
func Serve(ctx context.Context, listener net.Listener, router http.Handler) error {
	var stalled countdowns
	go stalled.run(ctx)
	server := &http.Server{Handler: limitBodyTime(router), ConnContext: hangup.Remember, ConnState: stalled.restart, MaxHeaderBytes: 32 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 8*time.Second)
	defer cancel()
	return server.Shutdown(grace)
}
