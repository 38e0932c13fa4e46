package handler

import (
	"context"
	"crypto/subtle"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"shopreview/internal/logging"
	"shopreview/model"
)

// access says who may call a route.
type access int

const (
	anyone access = iota
	user
	admin
	adminJob // for the admin, and not bound by requestTimeout: it ends when the caller hangs up
)

// call is one request on its way through a handler.
type call struct {
	gin     *gin.Context
	ctx     context.Context
	dialect dialect
	token   string
	userID  uint64 // 0 unless the caller is logged in
	tier    string // of a cached answer, for the log
}

// endpoint is all that happens around a handler.
func (s *Server) endpoint(r route, d dialect) gin.HandlerFunc {
	observe := s.Metrics.Route(r.method, r.path)
	return func(g *gin.Context) {
		start := time.Now()
		c := &call{gin: g, ctx: s.deadlines.after(start), dialect: d}
		if r.access == adminJob {
			c.ctx = g.Request.Context()
		}
		if err := s.run(r, c); err != nil {
			s.fail(c, err)
		}
		took := time.Since(start)
		observe(took)
		s.Log.HTTP.Print(func() string {
			return strings.TrimSpace(fmt.Sprintf("%s %.300s  %d  %s  %s",
				g.Request.Method, g.Request.RequestURI, g.Writer.Status(), logging.Millis(took), c.tier))
		})
	}
}

func (s *Server) run(r route, c *call) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v: %s", p, debug.Stack())
		}
	}()
	if err := s.authorize(c, r.access); err != nil {
		return err
	}
	return r.handle(c)
}

// authorize finds out who is calling. As in the course, any request with a token renews its session.
func (s *Server) authorize(c *call, needs access) error {
	c.token = strings.TrimSpace(c.gin.GetHeader("Authorization"))
	if scheme, token, found := strings.Cut(c.token, " "); found && strings.EqualFold(scheme, "Bearer") {
		c.token = strings.TrimSpace(token)
	}
	isAdmin := subtle.ConstantTimeCompare([]byte(c.token), []byte(s.AdminToken)) == 1
	if needs >= admin {
		if !isAdmin {
			return model.ErrAdminRequired
		}
		return nil
	}
	var err error = model.ErrLoginRequired
	if c.token != "" && !isAdmin {
		c.userID, err = s.Logins.UserOf(c.ctx, c.token)
	}
	if needs == anyone {
		return nil // a public read works with a dead token, and with a dead Redis
	}
	return err
}

func (s *Server) ready(g *gin.Context) {
	c := &call{gin: g, ctx: s.deadlines.after(time.Now())}
	if err := c.done(s.Ready(c.ctx)); err != nil {
		s.fail(c, err)
	}
}
