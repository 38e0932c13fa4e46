package repo

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var errBadDSN = errors.New("MYSQL_DSN must look like user:password@tcp(127.0.0.1:3306)/database")

// dsnParts splits the driver's own form, and also a URL such as the one in the course's application.yaml.
var dsnParts = regexp.MustCompile(`^(?:jdbc:)?(mysql://)?(?:(.*)@)?(\w+\(.*\)|[^/@()]*)/([^/?]+)(?:\?(.*))?$`)

// parseDSN accepts a DSN as people paste it. Its errors never quote the password.
func parseDSN(typed string) (*mysql.Config, error) {
	parts := dsnParts.FindStringSubmatch(typed)
	if parts == nil {
		return nil, errBadDSN
	}
	isURL, login, address, database := parts[1] != "", parts[2], parts[3], parts[4]
	options, err := url.ParseQuery(strings.ReplaceAll(parts[5], "'+", "'%2B")) // In time_zone='+08:00', the + is not a space.
	if err != nil {
		return nil, fmt.Errorf("%w: its options are not URL-encoded", errBadDSN)
	}
	if plain, err := url.PathUnescape(login); isURL && err == nil {
		login = plain
	}
	if login == "" && options.Has("user") {
		login = options.Get("user") + ":" + options.Get("password")
	}
	if login == "" {
		return nil, fmt.Errorf("%w: it has no user", errBadDSN)
	}
	if !strings.HasSuffix(address, ")") && address != "" && address != "tcp" && address != "unix" {
		address = "tcp(" + address + ")"
	}
	// We never convert a time between zones, so loc has no effect. The other three are Connector/J's.
	tls := cmp.Or(options.Get("tls"), jdbcTLS[strings.ToUpper(cmp.Or(options.Get("sslMode"), options.Get("useSSL")))], "false")
	for _, name := range []string{"loc", "user", "password", "tls"} {
		options.Del(name)
	}
	query := "?tls=" + url.QueryEscape(tls)
	for name := range options {
		query += "&" + name + "=" + strings.ReplaceAll(url.QueryEscape(options.Get(name)), "%2C", ",")
	}
	cfg, err := mysql.ParseDSN(login + "@" + address + "/" + database + query)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errBadDSN, err)
	}
	// The driver sends the options that it does not know to MySQL, as variables. Those are in lower case, and Connector/J's are not.
	for name := range cfg.Params {
		if name != strings.ToLower(name) {
			delete(cfg.Params, name)
		}
	}
	return cfg, nil
}

// jdbcTLS translates Connector/J's sslMode and useSSL.
var jdbcTLS = map[string]string{"TRUE": "preferred", "PREFERRED": "preferred", "REQUIRED": "skip-verify", "VERIFY_CA": "true", "VERIFY_IDENTITY": "true"}
