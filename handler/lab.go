package handler

import (
	"cmp"
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/internal/lab"
)

// mountLab serves the lab's page, which may load nothing from anywhere else.
func (s *Server) mountLab(router *gin.Engine) {
	serve := func(g *gin.Context) {
		g.Header("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		http.ServeFileFS(g.Writer, g.Request, lab.Page, "page/"+cmp.Or(g.Param("file"), "lab.html"))
	}
	router.GET("/lab", serve)
	router.GET("/lab/:file", serve)
}

func (s *Server) listExperiments(c *call) error { return c.ok(lab.Experiments(), nil) }

func (s *Server) runExperiment(c *call) error {
	return c.ok(s.Lab.Run(c.ctx, c.gin.Param("experiment")))
}
