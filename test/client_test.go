package test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/tidwall/gjson"

	. "shopreview/test/testenv"
)

var client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 200}}

// reply has status 0 if no answer came.
type reply struct {
	status int
	header http.Header
	body   string
	took   time.Duration
}

func (r reply) get(path string) gjson.Result { return gjson.Get(r.body, path) }
func (r reply) text(path string) string      { return r.get(path).String() }
func (r reply) tier() string                 { return strings.TrimPrefix(r.header.Get("Cache-Status"), "shopreview; ") }

// send makes a request, and checks nothing. headers are names and values in turn.
func (a app) send(method, path, token, body string, headers ...string) reply {
	request, err := http.NewRequest(method, "http://"+a.Addr+path, strings.NewReader(body))
	if err != nil {
		return reply{body: err.Error()}
	}
	if token != "" {
		request.Header.Set("authorization", token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	start := time.Now()
	response, err := client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{response.StatusCode, response.Header, string(text), time.Since(start)}
}

var reference = sync.OnceValues(func() (routers.Router, error) {
	spec, err := openapi3.NewLoader().LoadFromFile(Root("docs/openapi.yaml"))
	if err != nil {
		return nil, err
	}
	spec.Servers = nil
	return gorillamux.NewRouter(spec)
})

// call makes a request, checks its status, and holds the response against docs/openapi.yaml.
func (a app) call(status int, method, path, token, body string) reply {
	a.t.Helper()
	r := a.send(method, path, token, body)
	if r.status != status {
		a.t.Errorf("%s %s %.200s: got %d %.300s, want %d", method, path, body, r.status, r.body, status)
		return r
	}
	router, err := reference()
	Must(a.t, err)
	request, _ := http.NewRequest(method, path, nil)
	if route, _, err := router.FindRoute(request); err == nil {
		err = openapi3filter.ValidateResponse(a.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
			Status:                 r.status, Header: r.header, Body: io.NopCloser(strings.NewReader(r.body)),
		})
		if err != nil {
			a.t.Errorf("%s %s does not match the reference: %v", method, path, err)
		}
	} else if !strings.HasPrefix(path, "/api/") && status != http.StatusNotFound {
		a.t.Errorf("%s %s is not in the reference", method, path)
	}
	return r
}

func (a app) get(path string) reply { a.t.Helper(); return a.call(200, "GET", path, "", "") }

func (a app) shop(id int) reply { return a.send("GET", fmt.Sprint("/shop/", id), "", "") }

func (a app) name(id int) string {
	a.t.Helper()
	return a.get(fmt.Sprint("/shop/", id)).text("data.name")
}

func (a app) tryRename(id int, name string) reply {
	return a.send("PUT", "/shop", admin, fmt.Sprintf(`{"id":%d,"name":%q}`, id, name))
}

func (a app) rename(id int, name string) {
	a.t.Helper()
	a.call(200, "PUT", "/shop", admin, fmt.Sprintf(`{"id":%d,"name":%q}`, id, name))
}

const newShop = `{"name":"新店","typeId":1,"address":"某路1号","x":120.15,"y":30.33}`

func (a app) code(phone string) string {
	a.t.Helper()
	a.call(200, "POST", "/user/code?phone="+phone, "", "")
	return a.call(200, "GET", "/admin/login-code?phone="+phone, admin, "").text("data")
}

func loginBody(phone, code string) string { return fmt.Sprintf(`{"phone":%q,"code":%q}`, phone, code) }

func (a app) login(phone string) (token string) {
	a.t.Helper()
	return a.call(200, "POST", "/user/login", "", loginBody(phone, a.code(phone))).text("data")
}

// metric sums the samples whose name and labels start with prefix.
func (a app) metric(prefix string) (sum int) {
	samples := regexp.MustCompile(`(?m)^shopreview_`+regexp.QuoteMeta(prefix)+`.* (\S+)$`).FindAllStringSubmatch(a.get("/metrics").body, -1)
	if samples == nil {
		a.t.Errorf("no metric %s", prefix)
	}
	for _, sample := range samples {
		value, _ := strconv.ParseFloat(sample[1], 64)
		sum += int(value)
	}
	return sum
}

// within checks one of the promised deadlines.
func (r reply) within(t *testing.T, limit time.Duration, status int) reply {
	t.Helper()
	if r.status != status || r.took > limit || status == 503 && r.header.Get("Retry-After") == "" {
		t.Errorf("got %d in %v, want %d within %v: %.200s", r.status, r.took, status, limit, r.body)
	}
	return r
}

func (a app) recovers() {
	a.t.Helper()
	Eventually(a.t, 10*time.Second, "writes and the cache work again", func() bool {
		return a.tryRename(9, "recovered").status == 200 && strings.Contains(a.shop(9).tier(), "stored")
	})
}
