package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"gorm.io/driver/mysql"
	"gorm.io/gorm"

	"shopreview/test/servers"
)

type endpoints struct {
	Sizes []int `default:"0,100000,1000000" help:"Shops, users and reviews. 0 is the seed alone."`
}

// An endpoint's {id} is a random id that exists, {few} one of the first ten, {xy} a point in the city, and {phone} a new one.
type endpoint struct{ token, method, path, body string }

const user = "a user's token"

var measuredEndpoints = []endpoint{
	{"", "GET", "/shop/{few}", ""},
	{"", "GET", "/shop/{id}", ""},
	{"", "GET", "/shop-type/list", ""},
	{"", "GET", "/shop/of/type?typeId={few}&current={few}", ""},
	{"", "GET", "/shop/of/type?typeId={few}&current=1000", ""},
	{"", "GET", "/shop/of/type?typeId={few}&sortBy=score", ""},
	{"", "GET", "/shop/of/type?typeId={few}&{xy}", ""},
	{"", "GET", "/shop/of/type?typeId={few}&{xy}&current={few}", ""},
	{"", "GET", "/shop/of/type?typeId={few}&{xy}&sortBy=comments", ""},
	{"", "GET", "/shop/of/type?typeId={few}&x=121.47&y=30.33", ""},
	{"", "GET", "/shop/of/type?typeId={few}&x=121.47&y=30.33&sortBy=score", ""},
	{"", "GET", "/shop/of/name?name=KTV&current={few}", ""},
	{"", "GET", "/shop/of/name?name=nowhere{id}", ""},
	{"", "GET", "/voucher/list/{id}", ""},
	{"", "GET", "/blog/{id}", ""},
	{"", "GET", "/blog/hot?current={few}", ""},
	{"", "GET", "/blog/of/shop?id={id}", ""},
	{user, "GET", "/blog/of/user?id={id}", ""},
	{user, "GET", "/blog/of/me", ""},
	{user, "GET", "/blog/likes/{id}", ""},
	{user, "GET", "/user/me", ""},
	{user, "GET", "/user/{id}", ""},
	{user, "GET", "/user/info/{few}", ""},
	{"", "POST", "/user/code?phone={phone}", ""},
	{user, "PUT", "/blog/like/{id}", ""},
	{user, "POST", "/blog", `{"shopId":{id},"title":"t","content":"c"}`},
	{user, "PUT", "/user/me", `{"nickName":"n{id}"}`},
	{admin, "PUT", "/shop", `{"id":{id},"name":"n{id}"}`},
	{admin, "POST", "/shop", `{"name":"n","typeId":1,"address":"a","x":120,"y":30}`},
}

func (e endpoints) Run(r *rig) error {
	env, err := r.newRedis()
	if err != nil {
		return err
	}
	for _, size := range e.Sizes {
		n := fmt.Sprint(max(size, 1))
		if err := r.run(env, r.path("shopreview"), "seed", "--shops", n, "--users", n, "--reviews", n); err != nil {
			return err
		}
		if err := servers.Exec(r.dsn, "ANALYZE TABLE tb_shop, tb_user, tb_blog"); err != nil { // MySQL does this by itself, a little later
			return err
		}
		if err := timeAll(r, env, size); err != nil {
			return err
		}
	}
	return nil
}

func timeAll(r *rig, env []string, size int) error {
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
	s := sampler{r, max(size, 12)}
	token, err := s.login(app.Addr)
	if err != nil {
		return err
	}

	printHead(fmt.Sprintf("Size %d. Median milliseconds, one request at a time:", size), "", "plain", "/api", "with a token", "nginx", "SELECTs", "rows read")
	for _, e := range measuredEndpoints {
		log.Print(e.method, " ", e.path)
		e.token = strings.Replace(e.token, user, token, 1)
		withToken := endpoint{cmp.Or(e.token, token), e.method, e.path, e.body}
		cells, work := []string{"`" + e.method + " " + e.path + "`"}, []string{}
		for i, way := range []struct {
			base string
			endpoint
		}{{app.Addr, e}, {app.Addr + "/api", e}, {app.Addr, withToken}, {nginx.Addr, e}} {
			selects, rows := s.status("Com_select"), s.status("Handler_read%")
			took, n, err := sample(func() error { return s.call(way.base, way.endpoint) })
			if err != nil {
				return err
			}
			if cells = append(cells, took); i == 0 {
				work = []string{fmt.Sprintf("%.1f", (s.status("Com_select")-selects)/n), fmt.Sprintf("%.0f", (s.status("Handler_read%")-rows)/n)}
			}
		}
		printRow(append(cells, work...)...)
	}
	return s.summarise(app, ready)
}

// sampler makes up requests for a database of a given size.
type sampler struct {
	*rig
	size int
}

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

func (s sampler) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		return map[string]string{
			"{id}": fmt.Sprint(1 + rand.IntN(s.size)), "{few}": fmt.Sprint(1 + rand.IntN(10)), "{phone}": fmt.Sprint(13_000_000_000 + rand.Int64N(6e9)),
			"{xy}": fmt.Sprintf("x=%.6f&y=%.6f", 120.13+rand.Float64()*0.04, 30.31+rand.Float64()*0.04),
		}[name]
	})
}

func (s sampler) call(base string, e endpoint) error {
	_, body, err := s.request(e.method, base+s.fill(e.path), e.token, s.fill(e.body))
	if cutOff := strings.Contains(e.path, "nowhere") && strings.Contains(body, "errorMsg"); err == nil && !gjson.Get(body, "success").Bool() && !cutOff {
		return fmt.Errorf("%s %s: %s", e.method, e.path, body)
	}
	return err
}

func (s sampler) login(addr string) (token string, err error) {
	phone := s.fill("{phone}")
	if err := s.call(addr, endpoint{"", "POST", "/user/code?phone=" + phone, ""}); err != nil {
		return "", err
	}
	_, code, _ := s.request("GET", addr+"/admin/login-code?phone="+phone, admin, "")
	_, body, err := s.request("POST", addr+"/user/login", "", fmt.Sprintf(`{"phone":%q,"code":%s}`, phone, gjson.Get(code, "data").Raw))
	return gjson.Get(body, "data").Str, err
}

// sample repeats a call for half a second, and at least three times.
func sample(call func() error) (medianMs string, calls float64, err error) {
	var times []time.Duration
	for begin := time.Now(); len(times) < 3 || time.Since(begin) < 500*time.Millisecond; {
		start := time.Now()
		if err := call(); err != nil {
			return "", 0, err
		}
		times = append(times, time.Since(start))
	}
	return fmt.Sprintf("%.2f", median(times).Seconds()*1000), float64(len(times)), nil
}

// status sums MySQL's counters whose names match a pattern.
func (s sampler) status(pattern string) (sum float64) {
	_ = s.db.QueryRow("SELECT SUM(variable_value) FROM performance_schema.global_status WHERE variable_name LIKE ?", pattern).Scan(&sum)
	if pattern == "Com_select" { // the one that the table lacks
		_ = s.db.QueryRow("SHOW GLOBAL STATUS LIKE 'Com_select'").Scan(new(string), &sum)
	}
	return sum
}

func (s sampler) summarise(app *servers.Process, ready time.Duration) error {
	orm, err := gorm.Open(mysql.New(mysql.Config{Conn: s.db}))
	if err != nil {
		return err
	}
	plainWrite, _, err := sample(func() error {
		return orm.Table("tb_shop").Where("id = ?", s.fill("{id}")).Update("name", s.fill("m{id}")).Error
	})
	if err != nil {
		return err
	}
	login, _, err := sample(func() error {
		token, err := s.login(app.Addr)
		return cmp.Or(err, s.call(app.Addr, endpoint{token, "POST", "/user/logout", ""}))
	})
	if err != nil {
		return err
	}
	most, _ := megabytes(app)
	for _, workload := range workloads {
		if _, err := s.load(app.Addr, peers{Shops: s.size, Seconds: 3}.draw(workload), 3); err != nil {
			return err
		}
		size, _ := megabytes(app)
		most = max(most, size)
	}
	fmt.Printf("\nReady in %.2f s. At most %.0f MB under load. A plain GORM transaction takes %s ms. A first login and its logout take %s ms.\n",
		ready.Seconds(), most, plainWrite, login)
	return nil
}
