package redisconn

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

var errBadURL = errors.New("REDIS_URL must look like redis://:password@127.0.0.1:6379/0; " +
	"add ?addr=host:port for Cluster, and &master_name=name for Sentinel")

// topologyOption marks where the options begin, since Sentinel's password option may contain an @ too.
var topologyOption = regexp.MustCompile(`[?&](addr|master_name|password)=`)

// parseURL accepts a URL without its scheme, and a password as people paste it, with #, / or ? not escaped.
// Its error never quotes the URL, because that would put the password in the log.
func parseURL(typed string) (*url.URL, error) {
	scheme, rest, found := strings.Cut(typed, "://")
	if !found {
		scheme, rest = "redis", typed
	}
	end := len(rest)
	if option := topologyOption.FindStringIndex(rest); option != nil {
		end = option[0]
	}
	at := strings.LastIndex(rest[:end], "@")
	parsed, err := url.Parse(scheme + "://" + strings.ReplaceAll(rest[at+1:], "#", "%23"))
	if err != nil {
		return nil, errBadURL
	}
	if at >= 0 {
		user, password, found := strings.Cut(rest[:at], ":")
		if !found { // As in redis-cli, a single word is the password.
			user, password = "", user
		}
		parsed.User = url.UserPassword(unescape(user), unescape(password))
	}
	return parsed, nil
}

// unescape leaves text as it is unless every % in it begins an escape such as %23.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
