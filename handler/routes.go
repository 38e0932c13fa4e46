// Package handler is the REST API, on Gin. Each handler parses the request, calls a service and replies.
package handler

import (
	"context"
	"io"
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/internal/logging"
	"shopreview/model"
	"shopreview/service"
)

// Server is what the handlers need.
type Server struct {
	*service.Services
	Metrics    *Metrics
	Log        *logging.Log
	AdminToken string
	WebDir     string          // the learner's copy of the course's pages, or ""
	Stopping   context.Context // ends when the server begins to shut down
}

// Groups are the route groups, by who may call them.
type Groups struct {
	Public, User, Admin Group
	AdminJob            Group // has no time limit, and ends when the caller hangs up
	Untimed             Group // has no time limit and no login; its routes add their own middleware
}

// Group is a Gin route group in which every GET route answers HEAD too.
type Group struct{ *gin.RouterGroup }

// GET adds a route for GET and HEAD.
func (g Group) GET(path string, handlers ...gin.HandlerFunc) {
	g.Match([]string{http.MethodGet, http.MethodHead}, path, handlers...)
}

// Router returns the whole HTTP interface. Each of more adds routes of its own, as the lab does.
func (s *Server) Router(more ...func(Groups)) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	recovery := gin.CustomRecoveryWithWriter(io.Discard, replyToPanic)

	features := append(more, s.shopRoutes, s.userRoutes, s.reviewRoutes, s.followRoutes,
		s.pictureRoutes, s.checkInRoutes, s.voucherRoutes, s.adminRoutes)

	// The API is mounted twice, because the course's pages call it under /api.
	for _, prefix := range []string{"/", "/api"} {
		api := router.Group(prefix, s.observe, recovery)
		timed := api.Group("", timeLimit())
		groups := Groups{
			Public:   Group{timed.Group("", s.renewSession)},
			User:     Group{timed.Group("", s.requireLogin)},
			Admin:    Group{timed.Group("", s.requireAdmin)},
			AdminJob: Group{api.Group("", s.requireAdmin, s.endAtShutdown)},
			Untimed:  Group{api},
		}
		for _, mount := range features {
			mount(groups)
		}
	}

	// Machines ask for these every few seconds, so they stay out of the log.
	machines := Group{&router.RouterGroup}
	machines.GET("/healthz", func(c *gin.Context) { done(c, nil) })
	machines.GET("/readyz", timeLimit(), func(c *gin.Context) { done(c, s.Ready(c.Request.Context())) })
	machines.GET("/metrics", gin.WrapH(s.Metrics))

	router.NoRoute(s.servePicture, s.servePages, s.observe, func(c *gin.Context) { fail(c, model.ErrNoRoute) })
	return router
}
