package handler

import (
	"maps"
	"net/http"
	"path"
	"strings"

	"github.com/gin-gonic/gin"
)

// servePages serves a file of WEB_DIR, if the path names one. Hidden files stay hidden.
func (s *Server) servePages(c *gin.Context) {
	switch name := path.Clean(c.Request.URL.Path); {
	case s.WebDir == "":
		if name == "/" && isRead(c) {
			c.Redirect(http.StatusFound, "/lab")
			c.Abort()
		}
	case name == "/":
		serveFile(c, s.WebDir, "/index.html", nil)
	case !strings.Contains(name, "/."):
		serveFile(c, s.WebDir, name, nil)
	}
}

func isRead(c *gin.Context) bool {
	return c.Request.Method == http.MethodGet || c.Request.Method == http.MethodHead
}

// serveFile answers a read with a file of dir. If there is no such file, it leaves the request to the next handler.
func serveFile(c *gin.Context, dir, name string, header http.Header) {
	file, err := http.Dir(dir).Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && !info.IsDir() && isRead(c) {
		maps.Copy(c.Writer.Header(), header)
		http.ServeContent(c.Writer, c.Request, name, info.ModTime(), file)
		c.Abort()
	}
}
