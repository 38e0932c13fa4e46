package handler

import (
	"net/http"
	"path"
	"strings"

	"github.com/gin-gonic/gin"
)

// servePages serves a file of WEB_DIR, if the path names one. Hidden files stay hidden.
func (s *Server) servePages(c *gin.Context) {
	name := path.Clean(c.Request.URL.Path)
	if c.Request.Method != http.MethodGet && c.Request.Method != http.MethodHead || strings.Contains(name, "/.") {
		return
	}
	if s.WebDir == "" {
		if name == "/" {
			c.Redirect(http.StatusFound, "/lab")
			c.Abort()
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
		http.ServeContent(c.Writer, c.Request, name, info.ModTime(), file)
		c.Abort()
	}
}
