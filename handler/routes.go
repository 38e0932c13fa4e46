// Package handler is the REST API, on Gin. Each handler parses, calls a service and replies.
package handler

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/internal/lab"
	"shopreview/internal/logging"
	"shopreview/internal/metrics"
	"shopreview/model"
	"shopreview/service"
)

// Server is what the handlers need.
type Server struct {
	*service.Services
	Lab        *lab.Lab
	Metrics    *metrics.Metrics
	Log        *logging.Log
	AdminToken string
	WebDir     string // the learner's copy of the course's pages, or ""

	deadlines deadlines
}

type route struct {
	method, path string
	access       access
	handle       func(*call) error
}

// routes are mounted twice: at / for programs, and at /api for the course's front end.
func (s *Server) routes() []route {
	return []route{
		{"GET", "/shop/:id", anyone, s.getShop},
		{"PUT", "/shop", admin, s.updateShop},
		{"POST", "/shop", admin, s.createShop},
		{"GET", "/shop/of/type", anyone, s.shopsOfType},
		{"GET", "/shop/of/name", anyone, s.shopsOfName},
		{"GET", "/shop-type/list", anyone, s.shopTypes},
		{"GET", "/voucher/list/:id", anyone, s.vouchers},

		{"POST", "/user/code", anyone, s.sendCode},
		{"POST", "/user/login", anyone, s.login},
		{"POST", "/user/logout", user, s.logout},
		{"GET", "/user/me", user, s.getMe},
		{"PUT", "/user/me", user, s.updateMe},
		{"GET", "/user/:id", user, s.getUser},
		{"GET", "/user/info/:id", user, s.getProfile},

		{"POST", "/blog", user, s.createReview},
		{"GET", "/blog/:id", anyone, s.getReview},
		{"GET", "/blog/hot", anyone, s.hotReviews},
		{"GET", "/blog/of/me", user, s.myReviews},
		{"GET", "/blog/of/user", user, s.reviewsOfUser},
		{"GET", "/blog/of/shop", anyone, s.reviewsOfShop},
		{"PUT", "/blog/like/:id", user, s.toggleLike},
		{"GET", "/blog/likes/:id", user, s.firstLikers},

		{"POST", "/admin/cache/warm", adminJob, s.makeHot},
		{"DELETE", "/admin/cache/warm/:id", admin, s.cool},
		{"POST", "/admin/cache/warm-top", adminJob, s.warmTop},
		{"GET", "/admin/cache/shop/:id", admin, s.inspectEntry},
		{"DELETE", "/admin/cache/shop/:id", admin, s.deleteEntry},
		{"POST", "/admin/cache/shop/:id/expire", admin, s.expireEntry},
		{"GET", "/admin/login-code", admin, s.pendingCode},
		{"GET", "/lab/experiments", anyone, s.listExperiments},
		{"POST", "/admin/lab/:experiment", adminJob, s.runExperiment},
	}
}

// Router returns the whole HTTP interface.
func (s *Server) Router() *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	for _, r := range s.routes() {
		methods := []string{r.method}
		if r.method == "GET" {
			methods = append(methods, "HEAD") // for curl -I
		}
		router.Match(methods, r.path, s.endpoint(r, plain))
		router.Match(methods, "/api"+r.path, s.endpoint(r, frontEnd))
	}

	// Machines ask for these every few seconds, so they stay out of the log.
	router.GET("/healthz", func(g *gin.Context) { g.JSON(http.StatusOK, envelope{Success: true}) })
	router.GET("/readyz", s.ready)
	router.GET("/metrics", gin.WrapH(s.Metrics))

	s.mountLab(router)
	notFound := s.endpoint(route{"", "unknown", anyone, func(*call) error { return model.ErrNoRoute }}, plain)
	router.NoRoute(s.servePages, notFound)
	return router
}
