package handler

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	. "shopreview/internal/testenv"
)

// The end-to-end tests hold each real response against the same file.
func TestOpenAPIHasExactlyTheRoutes(t *testing.T) {
	spec, err := openapi3.NewLoader().LoadFromFile(Root("docs/openapi.yaml"))
	Must(t, err)
	Must(t, spec.Validate(t.Context()))
	documented := map[string]access{}
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			needs := anyone
			if security := operation.Security; security != nil && len(*security) == 1 {
				needs = map[string]access{"login": user, "admin": admin}[slices.Collect(maps.Keys((*security)[0]))[0]]
			}
			documented[method+" "+path] = needs
		}
	}
	served := map[string]access{"GET /healthz": anyone, "GET /readyz": anyone, "GET /metrics": anyone}
	for _, r := range (&Server{}).routes() {
		served[r.method+" "+regexp.MustCompile(`:(\w+)`).ReplaceAllString(r.path, "{$1}")] = min(r.access, admin)
	}
	if !maps.Equal(documented, served) {
		t.Errorf("documented: %v\nserved: %v", documented, served)
	}
}
