package lab

import (
	"cmp"
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/handler"
)

// Routes adds the lab's page and its API to the server.
func (l *Lab) Routes(g handler.Groups) {
	g.Untimed.GET("/lab", servePage)
	g.Untimed.GET("/lab/:file", servePage)
	g.Public.GET("/lab/experiments", func(c *gin.Context) { handler.Reply(c, Experiments(), nil) })
	g.AdminJob.POST("/admin/lab/:experiment", func(c *gin.Context) {
		results, err := l.Run(c.Request.Context(), c.Param("experiment"))
		handler.Reply(c, results, err)
	})
}

// servePage serves the lab's page, which may load nothing from anywhere else.
func servePage(c *gin.Context) {
	c.Header("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
	http.ServeFileFS(c.Writer, c.Request, Page, "page/"+cmp.Or(c.Param("file"), "lab.html"))
}
