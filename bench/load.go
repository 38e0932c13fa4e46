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

// load has wrk request the shops with the given ids, in order and then again, on 64 connections.
func (r *rig) load(addr string, ids []uint64, seconds int) (m measured, err error) {
	var lines bytes.Buffer
	for _, id := range ids {
		fmt.Fprintln(&lines, id)
	}
	if err := errors.Join(os.WriteFile(r.path("ids"), lines.Bytes(), 0o600), os.WriteFile(r.path("wrk.lua"), script, 0o600)); err != nil {
		return m, err
	}
	out, err := exec.CommandContext(r.ctx, "wrk", "-t1", "-c64", fmt.Sprintf("-d%ds", seconds), "-s", r.path("wrk.lua"), "http://"+addr, "--", r.path("ids")).Output()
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
