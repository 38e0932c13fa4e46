package lab

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"time"
)

var (
	noRedisServer = text{
		en: "This experiment needs the program redis-server on the PATH. It has to limit Redis's memory, " +
			"which the embedded Redis cannot do, and the lab never changes the settings of your own Redis.",
		zh: "这个实验需要 PATH 里有 redis-server 程序。它要限制 Redis 的内存：内嵌的 Redis 不支持，而实验也绝不会修改你自己的 Redis 的配置。",
	}
	redisServerFailed = text{en: "The lab could not start a redis-server of its own: %v", zh: "实验没能启动自己的 redis-server：%v"}
)

// withOwnRedis runs work with t.redis connected to a new redis-server, which listens on loopback and saves nothing.
func (t *trial) withOwnRedis(work func()) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		t.skipped = noRedisServer
		return
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if !t.must(err) {
		return
	}
	_, port, _ := net.SplitHostPort(free.Addr().String())
	_ = free.Close()

	password := rand.Text()
	if t.redis, err = dial("redis://:" + password + "@127.0.0.1:" + port); !t.must(err) {
		return
	}
	defer t.redis.Close()

	running, stop := context.WithCancel(t.ctx)
	var output strings.Builder
	server := exec.CommandContext(running, program, "--bind", "127.0.0.1", "--port", port, "--requirepass", password,
		"--save", "", "--dbfilename", password+".rdb", "--loglevel", "warning") // With that file name it loads nobody's snapshot.
	server.Env = append(server.Environ(), "LC_ALL=C") // Redis refuses to start under a locale that is not installed.
	server.Stdout, server.Stderr, server.SysProcAttr, server.WaitDelay = &output, &output, dieWithParent(), time.Second
	if err := server.Start(); err != nil {
		stop()
		t.skipped = redisServerFailed.with(err)
		return
	}
	exited := make(chan error, 1)
	go func() { exited <- server.Wait(); stop() }()

	ours := t.awaitPassword(running, "127.0.0.1:"+port, password)
	if ours {
		work()
	}
	stop()
	if err := <-exited; !ours {
		log := strings.TrimSpace(output.String())
		t.skipped = redisServerFailed.with(fmt.Sprintf("%v: %s", err, log[strings.LastIndex(log, "\n")+1:])) // Its last line has the cause.
	}
}

// awaitPassword waits until the server answers. Its password proves that no other Redis has taken the port meanwhile.
func (t *trial) awaitPassword(running context.Context, addr, password string) bool {
	for giveUp := time.Now().Add(10 * time.Second); running.Err() == nil && time.Now().Before(giveUp); t.sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			_ = conn.Close()
			return t.redis.ConfigGet(running, "requirepass").Val()["requirepass"] == password
		}
	}
	return false
}
