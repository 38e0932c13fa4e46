package handler

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/internal/lab"
)

// mountLab serves the lab's page, which may load nothing from anywhere else.
func (s *Server) mountLab(router *gin.Engine) {
	for path, file := range map[string]string{
		"/lab": "lab.html", "/lab/lab.css": "lab.css", "/lab/lab.js": "lab.js", "/lab/charts.js": "charts.js", "/lab/follow.js": "follow.js",
	} {
		router.GET(path, func(g *gin.Context) {
			g.Header("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
			http.ServeFileFS(g.Writer, g.Request, lab.Page, "page/"+file)
		})
	}
}

func (s *Server) listExperiments(c *call) error { return c.ok(lab.Experiments(), nil) }

func (s *Server) runExperiment(c *call) error {
	return c.ok(s.Lab.Run(c.ctx, c.gin.Param("experiment")))
}
