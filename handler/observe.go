package handler

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"shopreview/internal/logging"
)

// quietKey marks a request that stays out of the log.
const quietKey = "quiet"

// observe logs and times each request.
func (s *Server) observe(c *gin.Context) {
	start := time.Now()
	c.Writer.Header()["Date"] = dateHeader(start.Unix()) // It is set here, because we have just read the clock.
	c.Next()
	took := time.Since(start)
	s.Metrics.observe(c, took)
	if c.GetBool(quietKey) {
		return
	}
	if cause := c.Errors.Last(); cause != nil {
		s.Log.Warn.Printf("%s %.300s: %v", c.Request.Method, c.Request.URL.Path, cause)
	}
	s.Log.HTTP.Print(start.Add(took), func() string {
		return strings.TrimSpace(fmt.Sprintf("%s %.300s  %d  %s  %s",
			c.Request.Method, c.Request.RequestURI, c.Writer.Status(), logging.Millis(took), tierOf(c)))
	})
}

func replyToPanic(c *gin.Context, value any) {
	fail(c, fmt.Errorf("panic: %v: %s", value, debug.Stack()))
}
