package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

//go:embed wrk.lua
var script []byte

// measured is one run of wrk.
type measured struct {
	requests, failed, broken int // failed have a status of 400 or more; broken got no answer
	perSecond, p99Ms         float64
}

// expect fails unless every request was answered, and either all or none of them were refused.
func (m measured) expect(refusals bool) error {
	if m.broken > 0 || refusals && m.failed != m.requests || !refusals && m.failed > 0 {
		return fmt.Errorf("of %d requests, %d failed and %d got no answer", m.requests, m.failed, m.broken)
	}
	return nil
}

type request struct{ method, path, token, body string }

// load has wrk send the requests, in order and then again, on 64 connections.
func (r *rig) load(addr string, requests []request, seconds int) (m measured, err error) {
	var lines bytes.Buffer
	for _, q := range requests {
		fmt.Fprintf(&lines, "%s\t%s\t%s\t%s\n", q.method, q.path, q.token, q.body)
	}
	if err := errors.Join(os.WriteFile(r.path("requests"), lines.Bytes(), 0o600), os.WriteFile(r.path("wrk.lua"), script, 0o600)); err != nil {
		return m, err
	}
	out, err := exec.CommandContext(r.ctx, "wrk", "-t1", "-c64", fmt.Sprintf("-d%ds", seconds), "-s", r.path("wrk.lua"), "http://"+addr, "--", r.path("requests")).Output()
	if err != nil {
		return m, fmt.Errorf("wrk: %w", err)
	}
	_, result, _ := strings.Cut(string(out), "RESULT")
	_, err = fmt.Sscan(result, &m.requests, &m.failed, &m.broken, &m.perSecond, &m.p99Ms)
	return m, err
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

func (r *rig) request(method, url, token, body string) (status int, reply string, err error) {
	request, err := http.NewRequestWithContext(r.ctx, method, "http://"+url, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	if token != "" {
		request.Header.Set("authorization", token)
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}
