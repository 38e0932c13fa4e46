package handler

import (
	"net/http"
	"path"
	"strings"

	"github.com/gin-gonic/gin"
)

// servePages serves a file of WEB_DIR, if the path names one. Hidden files stay hidden.
func (s *Server) servePages(g *gin.Context) {
	name := path.Clean(g.Request.URL.Path)
	if g.Request.Method != http.MethodGet && g.Request.Method != http.MethodHead || strings.Contains(name, "/.") {
		return
	}
	if s.WebDir == "" {
		if name == "/" {
			g.Redirect(http.StatusFound, "/lab")
			g.Abort()
		}
		return
	}
	if name == "/" {
		name = "/index.html"
	}
	file, err := http.Dir(s.WebDir).Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && !info.IsDir() {
		http.ServeContent(g.Writer, g.Request, name, info.ModTime(), file)
		g.Abort()
	}
}
