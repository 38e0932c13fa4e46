package test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"shopreview/handler"
	"shopreview/internal/config"
	"shopreview/lab"
	"shopreview/service/cache"
	"shopreview/service/limit"
	. "shopreview/test/testenv"
)

// The other tests hold each real response against the same file.
func TestOpenAPIHasExactlyTheRoutes(t *testing.T) {
	t.Parallel()
	spec, err := openapi3.NewLoader().LoadFromFile(Root("docs/openapi.yaml"))
	Must(t, err)
	Must(t, spec.Validate(t.Context()))
	a, parameter := start(t, config.Stores{}), regexp.MustCompile(`\{\w+\}|[:*]\w+`)
	var documented, served []string
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			documented = append(documented, method+" "+parameter.ReplaceAllString(path, "{}"))
			needs := ""
			if security := operation.Security; security != nil && len(*security) == 1 {
				needs = slices.Collect(maps.Keys((*security)[0]))[0] + "_required"
			}
			r, refusal := a.send(method, parameter.ReplaceAllString(path, "1"), "", ""), ""
			if r.status == http.StatusUnauthorized {
				refusal = r.text("code")
				Equal(t, path+" WWW-Authenticate", r.header.Get("WWW-Authenticate"), "Bearer")
			}
			Equal(t, method+" "+path+" without a token", refusal, needs)
			if method == "GET" {
				Equal(t, "HEAD "+path, a.send("HEAD", parameter.ReplaceAllString(path, "1"), "", "").status, r.status)
			}
		}
	}
	for _, route := range (&handler.Server{Metrics: handler.NewMetrics(&cache.Group{}, limit.New(), nil)}).Router(lab.New(config.Stores{}).Routes).Routes() {
		isFile := route.Path == "/lab" || route.Path == "/lab/:file" || strings.HasPrefix(route.Path, "/imgs/")
		if route.Method != "HEAD" && !strings.HasPrefix(route.Path, "/api/") && !isFile {
			served = append(served, route.Method+" "+parameter.ReplaceAllString(route.Path, "{}"))
		}
	}
	slices.Sort(documented)
	slices.Sort(served)
	Equal(t, "routes", strings.Join(served, "\n"), strings.Join(documented, "\n"))
}
