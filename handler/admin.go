package handler

import (
	"github.com/gin-gonic/gin"

	"shopreview/model"
)

func (s *Server) adminRoutes(g Groups) {
	g.AdminJob.POST("/admin/cache/warm", s.makeHot)
	g.Admin.DELETE("/admin/cache/warm/:id", s.makeOrdinary)
	g.AdminJob.POST("/admin/cache/warm-top", s.warmTop)
	g.Admin.GET("/admin/cache/shop/:id", s.inspectEntry)
	g.Admin.DELETE("/admin/cache/shop/:id", s.deleteEntry)
	g.Admin.POST("/admin/cache/shop/:id/expire", s.expireEntry)
	g.Admin.GET("/admin/login-code", s.pendingCode)
}

func (s *Server) makeHot(c *gin.Context) {
	if in, ok := bind[model.HotInput](c); ok {
		done(c, s.Shops.MakeHot(c.Request.Context(), in))
	}
}

func (s *Server) makeOrdinary(c *gin.Context) {
	if id, ok := pathID(c); ok {
		done(c, s.Shops.MakeOrdinary(c.Request.Context(), id))
	}
}

func (s *Server) warmTop(c *gin.Context) {
	if in, ok := bind[model.WarmUpInput](c); ok {
		cached, err := s.Shops.WarmTop(c.Request.Context(), int(in.Top))
		Reply(c, cached, err)
	}
}

// inspectEntry leaves no line in the log if it is asked to be quiet. The lab's page calls it every second.
func (s *Server) inspectEntry(c *gin.Context) {
	quiet := c.Query("quiet") == "true"
	c.Set(quietKey, quiet)
	if id, ok := pathID(c); ok {
		seen, err := s.Shops.Inspect(c.Request.Context(), id, quiet)
		Reply(c, seen, err)
	}
}

func (s *Server) deleteEntry(c *gin.Context) {
	if id, ok := pathID(c); ok {
		existed, err := s.Shops.Cache.Delete(c.Request.Context(), id)
		Reply(c, existed, err)
	}
}

func (s *Server) expireEntry(c *gin.Context) {
	if id, ok := pathID(c); ok {
		existed, err := s.Shops.Cache.Expire(c.Request.Context(), id)
		Reply(c, existed, err)
	}
}

func (s *Server) pendingCode(c *gin.Context) {
	code, err := s.Logins.PendingCode(c.Request.Context(), model.Digits(c.Query("phone")))
	Reply(c, code, err)
}
