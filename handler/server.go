package handler

import (
	"context"
	"net"
	"net/http"
	"time"
)

// Serve answers requests until ctx ends, and then lets those in progress finish.
func Serve(ctx context.Context, listener net.Listener, router http.Handler) error {
	server := &http.Server{
		Handler:        router,
		MaxHeaderBytes: 32 << 10,
		ReadTimeout:    10 * time.Second, // for the headers and the body; an upload extends it
		IdleTimeout:    2 * time.Minute,  // longer than nginx keeps an idle connection, so that nginx closes it first
	}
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
