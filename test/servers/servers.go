package servers

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/redis/go-redis/v9"
)

// MySQL starts a new server in an empty folder. Its root has no password.
func MySQL(dir string, flags ...string) (*Process, error) {
	_ = mysql.SetLogger(&mysql.NopLogger{})
	common := []string{"--no-defaults", "--user=root", "--datadir=" + filepath.Join(dir, "data")}
	if out, err := exec.Command("mysqld", append(common, "--initialize-insecure")...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("mysqld: %w: %s", err, out)
	}
	addr := FreeAddr()
	common = append(common, "--bind-address=127.0.0.1", "--port="+Port(addr), "--socket="+filepath.Join(dir, "s"), "--mysqlx=OFF")
	return Start(addr, func() error { return Exec(DSN(addr, ""), "SELECT 1") }, nil, "mysqld", append(common, flags...)...)
}

// DSN names a database on a server that MySQL started.
func DSN(addr, database string) string { return "root@tcp(" + addr + ")/" + database }

// Exec runs SQL on a connection of its own.
func Exec(dsn, statements string) error {
	db, err := sql.Open("mysql", dsn+"?multiStatements=true")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statements)
	return err
}

// Redis starts a server that keeps its files in dir. args may begin with a configuration file.
func Redis(dir string, args ...string) (*Process, error) {
	addr := FreeAddr()
	ready := func() error {
		if err := Accepts(addr)(); err != nil {
			return err
		}
		client := redis.NewClient(&redis.Options{Addr: addr, MaxRetries: -1})
		defer client.Close()
		if err := client.Ping(context.Background()).Err(); !redis.IsAuthError(err) {
			return err
		}
		return nil
	}
	return Start(addr, ready, nil, "redis-server", append(args, "--bind", "127.0.0.1", "--port", Port(addr), "--dir", dir)...)
}

// App starts shopreview, or a program that takes HTTP_ADDR and answers /healthz as it does.
func App(binary string, env ...string) (*Process, error) {
	addr := FreeAddr()
	return Start(addr, healthy(addr), append(env, "HTTP_ADDR="+addr), binary)
}

func healthy(addr string) func() error {
	return func() error {
		reply, err := http.Get("http://" + addr + "/healthz")
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, reply.Body)
		return errors.Join(err, reply.Body.Close())
	}
}

// Nginx runs the configuration file conf, unchanged, in front of the given replicas.
func Nginx(dir, conf string, replicas ...string) (*Process, error) {
	text, err := os.ReadFile(conf)
	if err != nil {
		return nil, err
	}
	addr := FreeAddr()
	upstream := "upstream app { server " + strings.Join(replicas, " max_fails=0; server ") + " max_fails=0; keepalive 128; }\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		upstream += kind + "_temp_path " + filepath.Join(dir, kind) + ";\n"
	}
	for name, content := range map[string]string{"nginx.conf": string(text), "listen.conf": "listen " + addr + ";", "upstream.conf": upstream} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return nil, err
		}
	}
	// One process, so that killing it leaves no workers. It ignores the user unless it runs as root.
	return Start(addr, healthy(addr), nil, "nginx", "-p", dir, "-c", filepath.Join(dir, "nginx.conf"), "-e", "stderr",
		"-g", "daemon off; user root; master_process off; pid "+filepath.Join(dir, "pid")+";")
}
