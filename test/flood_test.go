package test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/internal/config"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

func TestFloodOfCodesIsBounded(t *testing.T) {
	where, redis := realStores(t)
	a, began := start(t, where), time.Now()
	token := a.login(phone)
	var sent, refused atomic.Int64
	Together(20, func(worker int) {
		for i := range 500 {
			if r := a.send("POST", fmt.Sprint("/user/code?phone=", 13900000000+worker*1000+i), "", ""); r.status == 200 {
				sent.Add(1)
			} else if r.text("code") == "too_many_codes" {
				refused.Add(1)
			}
		}
	})
	allowed := 3000 + int64(100*time.Since(began).Seconds())
	Equal(t, "answers", sent.Load()+refused.Load(), 10_000)
	Equal(t, "the codes are within the limit", sent.Load() >= 2999 && sent.Load() <= allowed, true)
	Equal(t, "so is Redis", direct(t, redis).DBSize(t.Context()).Val() <= 3*allowed+10, true)
	Equal(t, "so is the log", int64(strings.Count(a.Output(), "login code")) <= allowed, true)
	a.call(200, "GET", "/user/me", token, "")
}

func TestThousandLoginsAtOnce(t *testing.T) {
	where, _ := realStores(t)
	s := newStack(t, where)
	codes := make([]string, 1000)
	phoneOf := func(i int) string { return fmt.Sprint(13900000000 + i) }
	Together(len(codes), func(i int) {
		Equal(t, "a code is sent", s.either(i).send("POST", "/user/code?phone="+phoneOf(i), "", "").status, 200)
		codes[i] = s.redis.Get(t.Context(), "login:code:"+phoneOf(i)).Val()
	})
	var retries atomic.Int64
	Together(len(codes), func(i int) {
		r := s.either(i).send("POST", "/user/login", "", loginBody(phoneOf(i), codes[i]))
		for try := 0; r.status == 503 && try < 10; try++ { // A busy machine may reject some, and their codes must still work.
			retries.Add(1)
			r = s.either(i).send("POST", "/user/login", "", loginBody(phoneOf(i), codes[i]))
		}
		Equal(t, "login: "+r.body, r.status, 200)
	})
	t.Logf("%d logins had to be sent again", retries.Load())
	var users int
	Must(t, sqlOf(t, where).QueryRow("SELECT COUNT(*) FROM tb_user WHERE phone LIKE '139%'").Scan(&users))
	Equal(t, "users", users, 1000)
}

func TestOutputThatNobodyReadsHangsNoRequest(t *testing.T) {
	t.Parallel()
	unread, output, err := os.Pipe()
	Must(t, err)
	defer unread.Close()
	addr := servers.FreeAddr()
	cmd := exec.CommandContext(t.Context(), binary(t))
	cmd.Env, cmd.Stdout = append(os.Environ(), settings(t, config.Stores{}, "HTTP_ADDR="+addr)...), output
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	Must(t, output.Close())
	a := app{&servers.Process{Addr: addr}, t}
	Eventually(t, 30*time.Second, "it is ready", func() bool { return a.send("GET", "/readyz", "", "").status == 200 })
	for i := range 300 { // Their lines are more than a pipe holds.
		a.send("GET", fmt.Sprintf("/shop/%d?%0300d", i%120+1, i), "", "").within(t, 2*time.Second, 200)
	}
	line, err := bufio.NewReader(unread).ReadString('\n')
	Must(t, err)
	Equal(t, "the log goes on when it is read", strings.Contains(line, "INFO"), true)
}
