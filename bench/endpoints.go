package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"shopreview/test/servers"
)

type endpoints struct {
	Sizes    []int  `default:"0,1000000" help:"Shops, users and reviews. 0 is the seed alone."`
	Embedded bool   `help:"Use SQLite and the embedded Redis."`
	Only     string `help:"Time only the paths that match this pattern."`
}

// In these requests, {id} is a random id that exists, {few} is one of the first ten, {xy} is a point in the city,
// {page} is one of a thousand, {unique} never repeats, and {user} is the token of one of a thousand users.
var measuredEndpoints = []request{
	{method: "GET", path: "/shop/{few}"},
	{method: "GET", path: "/shop/{id}"},
	{method: "GET", path: "/shop-type/list"},
	{method: "GET", path: "/shop/of/type?typeId={few}&current={few}"},
	{method: "GET", path: "/shop/of/type?typeId={few}&current={page}&sortBy=score"},
	{method: "GET", path: "/shop/of/type?typeId={few}&{xy}"},
	{method: "GET", path: "/shop/of/type?typeId={few}&{xy}&sortBy=comments"},
	{method: "GET", path: "/shop/of/name?name=KTV&current={few}"},
	{method: "GET", path: "/shop/of/name?name=nowhere{id}"},
	{method: "GET", path: "/voucher/list/{id}"},
	{method: "GET", path: "/blog/{id}"},
	{method: "GET", path: "/blog/hot?current={few}"},
	{method: "GET", path: "/blog/of/shop?id={id}"},
	{method: "GET", path: "/blog/of/user?id={id}", token: "{user}"},
	{method: "GET", path: "/blog/of/me", token: "{user}"},
	{method: "GET", path: "/blog/likes/{id}", token: "{user}"},
	{method: "GET", path: "/user/me", token: "{user}"},
	{method: "GET", path: "/user/{id}", token: "{user}"},
	{method: "GET", path: "/user/info/{few}", token: "{user}"},
	{method: "PUT", path: "/follow/{id}/true", token: "{user}"},
	{method: "GET", path: "/follow/or/not/{id}", token: "{user}"},
	{method: "GET", path: "/follow/common/{id}", token: "{user}"},
	{method: "GET", path: "/blog/of/follow", token: "{user}"},
	{method: "POST", path: "/user/sign", token: "{user}"},
	{method: "GET", path: "/user/sign/count", token: "{user}"},
	{method: "GET", path: "/voucher-order/of/me", token: "{user}"},
	{method: "PUT", path: "/blog/like/{id}", token: "{user}"},
	{method: "POST", path: "/blog", token: "{user}", body: `{"shopId":{id},"title":"t{unique}","content":"c"}`},
	{method: "PUT", path: "/user/me", token: "{user}", body: `{"nickName":"n{id}"}`},
	{method: "PUT", path: "/shop", token: admin, body: `{"id":{id},"name":"n{id}"}`},
	{method: "POST", path: "/shop", token: admin, body: `{"name":"n","typeId":1,"address":"a","x":120,"y":30}`},
	{method: "POST", path: "/voucher", token: admin, body: `{"shopId":{id},"title":"t","payValue":80,"actualValue":100}`},
}

func (e endpoints) Run(r *rig) error {
	for _, size := range e.Sizes {
		env, err := r.newRedis()
		if e.Embedded {
			env = []string{"DATA_DIR=" + r.path("embedded"), "ADMIN_TOKEN=" + admin}
		}
		if n := max(size, 1); err == nil {
			err = r.seedWith(env, n, n, n)
		}
		if err == nil {
			err = e.timeAll(r, env, size)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e endpoints) timeAll(r *rig, env []string, size int) error {
	start := time.Now()
	app, err := r.keep(servers.App(r.path("shopreview"), env...))
	if err != nil {
		return err
	}
	ready := time.Since(start)
	defer app.Kill()
	dir, err := os.MkdirTemp(r.dir, "nginx")
	if err != nil {
		return err
	}
	nginx, err := r.keep(servers.Nginx(dir, "../deploy/nginx/nginx.conf", app.Addr))
	if err != nil {
		return err
	}
	_, tokens, err := r.request("POST", app.Addr+"/admin/tokens?count=1000", admin, "")
	if err != nil {
		return err
	}
	for id, tier := 1<<40, ""; !strings.Contains(tier, "bloom") && r.ctx.Err() == nil; id++ { // The Bloom filter is still being built.
		if response, err := client.Head(fmt.Sprint("http://", app.Addr, "/shop/", id)); err == nil {
			tier = response.Header.Get("Cache-Status")
			_ = response.Body.Close()
		}
	}
	s := sampler{rig: r, size: max(size, 12), tokens: strings.Fields(tokens)}

	printHead(fmt.Sprintf("Size %d. The median milliseconds of one request at a time, and thousands a second on 64 connections:", size),
		"", "ms", "ms with a token", "ms through nginx", "k/s", "k/s with a token", "k/s through nginx", "rejected")
	most := 0.0
	for _, plain := range measuredEndpoints {
		if matches, _ := regexp.MatchString(e.Only, plain.path); !matches {
			continue
		}
		log.Print(plain.method, " ", plain.path)
		withToken := plain
		withToken.token = cmp.Or(plain.token, "{user}")
		var times, rates []string
		var rejected float64
		for i, way := range []struct {
			addr string
			request
		}{{app.Addr, plain}, {app.Addr, withToken}, {nginx.Addr, plain}} {
			if i == 1 && withToken == plain {
				times, rates = append(times, ""), append(rates, "")
				continue
			}
			took, err := s.oneAtATime(way.addr, way.request)
			m, loadErr := s.load(way.addr, s.many(way.request, 40_000), 1)
			if err = errors.Join(err, loadErr); err != nil {
				return err
			}
			time.Sleep(time.Duration((m.p99Ms*2 + 1000*float64(min(m.failed, 1))) * float64(time.Millisecond))) // The last requests are still being answered.
			share := float64(m.failed) / float64(max(m.requests, 1))
			times, rates, rejected = append(times, took), append(rates, fmt.Sprintf("%.2f", m.perSecond*(1-share)/1000)), max(rejected, share)
		}
		printRow(append(append(append([]string{"`" + plain.method + " " + plain.path + "`"}, times...), rates...), fmt.Sprintf("%.0f%%", 100*rejected))...)
		now, _ := megabytes(app)
		most = max(most, now)
	}

	// Enough different shops to fill the local tier, and then some.
	_, _, _ = r.request("POST", app.Addr+"/admin/cache/warm-top", admin, `{"top":100000}`)
	_, requests := draw("uniform", min(s.size, 200_000), 4)
	if _, err := r.load(app.Addr, requests, min(2+size/25_000, 40)); err != nil {
		return err
	}
	now, err := megabytes(app)
	fmt.Printf("\nReady in %.1f s. At most %.0f MB.\n", ready.Seconds(), max(most, now))
	return err
}

// sampler makes up requests for a database of a given size.
type sampler struct {
	*rig
	size   int
	tokens []string
}

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

func (s sampler) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		switch name {
		case "{user}":
			return s.tokens[rand.IntN(len(s.tokens))]
		case "{xy}":
			return fmt.Sprintf("x=%.6f&y=%.6f", 120.13+rand.Float64()*0.04, 30.31+rand.Float64()*0.04)
		}
		return fmt.Sprint(1 + rand.IntN(map[string]int{"{id}": s.size, "{few}": 10, "{page}": 1000, "{unique}": 1e12}[name]))
	})
}

func (s sampler) many(template request, n int) (requests []request) {
	for range n {
		requests = append(requests, request{method: template.method, path: s.fill(template.path), token: s.fill(template.token), body: s.fill(template.body)})
	}
	return requests
}

// oneAtATime repeats a call for a fifth of a second, and at least three times. Every call must succeed.
func (s sampler) oneAtATime(addr string, template request) (medianMs string, err error) {
	var times []time.Duration
	for begin := time.Now(); len(times) < 3 || time.Since(begin) < 200*time.Millisecond; {
		q, start := s.many(template, 1)[0], time.Now()
		if status, body, err := s.request(q.method, addr+q.path, q.token, q.body); status != 200 {
			return "", errors.Join(err, fmt.Errorf("%s %s: %s", q.method, q.path, body))
		}
		times = append(times, time.Since(start))
	}
	return fmt.Sprintf("%.1f", median(times).Seconds()*1000), nil
}
