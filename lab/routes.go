package lab

import (
	"cmp"
	"embed"
	"net/http"

	"github.com/gin-gonic/gin"

	"shopreview/handler"
)

//go:embed page
var page embed.FS

// Routes adds the lab's page and its API to the server.
func (l *Lab) Routes(g handler.Groups) {
	g.Untimed.GET("/lab", servePage)
	g.Untimed.GET("/lab/:file", servePage)
	g.Public.GET("/lab/experiments", listExperiments)
	g.AdminJob.POST("/admin/lab/:experiment", l.runExperiment)
}

// servePage serves the lab's page, which may load nothing from anywhere else.
func servePage(c *gin.Context) {
	c.Header("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
	http.ServeFileFS(c.Writer, c.Request, page, "page/"+cmp.Or(c.Param("file"), "lab.html"))
}

// askedLanguage reads the parameter lang, which may also ask for both languages.
func askedLanguage(c *gin.Context) (language Language, both bool, err error) {
	if c.Query("lang") == "both" {
		return English, true, nil
	}
	language, err = parseLanguage(c.Query("lang"))
	return language, false, err
}

func listExperiments(c *gin.Context) {
	language, both, err := askedLanguage(c)
	var all []Description
	for _, experiment := range experiments() {
		about := experiment.describe(language)
		if both {
			about.Chinese = new(experiment.describe(Chinese))
		}
		all = append(all, about)
	}
	handler.Reply(c, all, err)
}

func (l *Lab) runExperiment(c *gin.Context) {
	results, err := l.resultsFor(c)
	handler.Reply(c, results, err)
}

func (l *Lab) resultsFor(c *gin.Context) ([]Result, error) {
	experiment, unknown := find(c.Param("experiment"))
	language, both, err := askedLanguage(c)
	if err = cmp.Or(unknown, err); err != nil {
		return nil, err
	}
	measured, err := l.run(c.Request.Context(), experiment, func(variant) {})
	switch {
	case err != nil:
		return nil, err
	case both:
		return measured.inBoth(), nil
	}
	return measured.in(language), nil
}
