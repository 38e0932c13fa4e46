package redisconn

import (
	"fmt"
	"testing"

	"github.com/redis/go-redis/v9"
)

func TestURLAsPeoplePasteIt(t *testing.T) {
	for typed, want := range map[string]string{
		"db:6380":                                 "db:6380 0 |  200ms",
		"redis://:a#b/c?d@e:f@db:6379/2":          "db:6379 2 | a#b/c?d@e:f 200ms",
		"redis://:a%23b@db/1?read_timeout=1s":     "db:6379 1 | a#b 1s",
		"redis://:100%@db":                        "db:6379 0 | 100% 200ms",
		"redis://secret@db":                       "db:6379 0 | secret 200ms",
		"me:secret@db":                            "db:6379 0 me| secret 200ms",
		"redis://db?master_name=m&password=a@b#c": "FailoverClient 0 | a@b#c 200ms",
	} {
		client, err := Dial(typed)
		if err != nil {
			t.Errorf("%s: %v", typed, err)
			continue
		}
		o := client.(*redis.Client).Options()
		if got := fmt.Sprintf("%s %d %s| %s %v", o.Addr, o.DB, o.Username, o.Password, o.ReadTimeout); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
		_ = client.Close()
	}
}
