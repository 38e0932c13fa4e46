package repo

import (
	"fmt"
	"strings"
	"testing"
)

func TestDSNAsPeoplePasteIt(t *testing.T) {
	for typed, want := range map[string]string{
		"root:pw@tcp(db:3307)/hmdp":                                                       "root pw tcp db:3307 hmdp false map[]",
		"root:p@/#?:%41@tcp(db)/hmdp?useSSL=false&serverTimezone=UTC":                     "root p@/#?:%41 tcp db:3306 hmdp false map[]",
		"root:pw@tcp(db:3306)/hmdp?charset=utf8mb4&parseTime=True&loc=Asia/Shanghai":      "root pw tcp db:3306 hmdp false map[]",
		"root:pw@db:3306/hmdp?time_zone=%27%2B08%3A00%27":                                 "root pw tcp db:3306 hmdp false map[time_zone:'+08:00']",
		"root:pw@tcp(db)/hmdp?time_zone='+08:00'":                                         "root pw tcp db:3306 hmdp false map[time_zone:'+08:00']",
		"mysql://root:p%23w@db/hmdp?tls=skip-verify":                                      "root p#w tcp db:3306 hmdp skip-verify map[]",
		"jdbc:mysql://db:3306/hmdp?user=root&password=pw&useSSL=true&useUnicode=true":     "root pw tcp db:3306 hmdp preferred map[]",
		"root@unix(/run/mysqld/mysqld.sock)/hmdp?serverTimezone=GMT%2B8&sslMode=REQUIRED": "root  unix /run/mysqld/mysqld.sock hmdp skip-verify map[]",
		"root:pw@/hmdp": "root pw tcp 127.0.0.1:3306 hmdp false map[]",
	} {
		cfg, err := parseDSN(typed)
		if err != nil {
			t.Errorf("%s: %v", typed, err)
		} else if got := fmt.Sprintln(cfg.User, cfg.Passwd, cfg.Net, cfg.Addr, cfg.DBName, cfg.TLSConfig, cfg.Params); got != want+"\n" {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
	for typed, cause := range map[string]string{
		"root:s3cret@tcp(db:3306)": "must look like", "root:s3cret@tcp(db:3306)/": "must look like",
		"jdbc:mysql://db:3306/hmdp": "no user", "root:s3cret@tcp(db)/hmdp?parseTime=yes": "yes",
	} {
		if _, err := parseDSN(typed); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want an error with %q and no password", typed, err, cause)
		}
	}
}
