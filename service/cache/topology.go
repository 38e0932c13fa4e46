package cache

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// Sentinel and Cluster, against an avalanche when one Redis dies (lesson 08). The URL chooses:
//
//	redis://host:6379                                        one server
//	redis://s1:26379?addr=s2:26379&master_name=mymaster      Sentinel
//	redis://n1:7001?addr=n2:7002                             Cluster
//
// The rest of the package is the same for all three.

var errBadURL = errors.New("REDIS_URL must look like redis://:password@127.0.0.1:6379/0; " +
	"add ?addr=host:port for Cluster, and &master_name=name for Sentinel")

// onConnect runs on a new connection, before its first command.
type onConnect func(context.Context, *redis.Conn) error

// newServer makes a client of one server: the only one, Sentinel's master, or a Cluster node.
type newServer func(onConnect) *redis.Client

// Dial returns a client with short timeouts, but with no breaker and no gate.
func Dial(rawURL string) (redis.UniversalClient, error) {
	return dial(rawURL, func(_ string, client newServer) *redis.Client { return client(nil) })
}

// dial lets prepare make the client of each server.
func dial(rawURL string, prepare func(name string, client newServer) *redis.Client) (redis.UniversalClient, error) {
	if !strings.Contains(rawURL, "://") {
		rawURL = "redis://" + rawURL
	}
	parsed, err := url.Parse(rawURL)
	if err != nil { // err may quote the password
		return nil, errBadURL
	}
	node := func(opt *redis.Options) *redis.Client {
		return prepare(opt.Addr, func(gate onConnect) *redis.Client {
			o := *opt
			o.OnConnect, o.Protocol, o.DisableIdentity = gate, 2, true
			// No retries: after a lost reply, a second SET NX would lose to the first.
			o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
			o.DialTimeout, o.ReadTimeout, o.WriteTimeout = redisTimeout, redisTimeout, redisTimeout
			o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
			return redis.NewClient(&o)
		})
	}

	switch query := parsed.Query(); {
	case query.Has("master_name"):
		opt, err := redis.ParseFailoverURL(rawURL)
		if err != nil {
			return nil, errBadURL
		}
		return prepare(opt.MasterName, func(gate onConnect) *redis.Client {
			o := *opt
			o.OnConnect, o.Protocol, o.DisableIdentity = gate, 2, true
			o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
			o.DialTimeout, o.ReadTimeout, o.WriteTimeout = redisTimeout, redisTimeout, redisTimeout
			return redis.NewFailoverClient(&o)
		}), nil
	case query.Has("addr"):
		opt, err := redis.ParseClusterURL(rawURL)
		if err != nil {
			return nil, errBadURL
		}
		opt.NewClient, opt.MaxRedirects, opt.DisableRoutingPolicies = node, 2, true
		opt.ReadTimeout, opt.WriteTimeout, opt.ContextTimeoutEnabled = redisTimeout, redisTimeout, true // pipelines use these, not the node's
		return redis.NewClusterClient(opt), nil
	}
	opt, err := redis.ParseURL(rawURL)
	if err != nil {
		return nil, errBadURL
	}
	return node(opt), nil
}

// eachMaster visits every server that holds keys, at the same time.
func eachMaster(ctx context.Context, client redis.UniversalClient, visit func(context.Context, *redis.Client) error) error {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, visit)
	}
	return visit(ctx, client.(*redis.Client))
}

// DeleteKeys deletes every key that matches one of the patterns, on every server.
func DeleteKeys(ctx context.Context, client redis.UniversalClient, patterns ...string) error {
	return eachMaster(ctx, client, func(ctx context.Context, server *redis.Client) error { return deleteKeys(ctx, server, patterns) })
}

func deleteKeys(ctx context.Context, server redis.Cmdable, patterns []string) error {
	for _, pattern := range patterns {
		for cursor, more := uint64(0), true; more; more = cursor != 0 {
			keys, next, err := server.Scan(ctx, cursor, pattern, 2000).Result()
			if err != nil {
				return err
			}
			deletes := server.Pipeline()
			for _, key := range keys {
				deletes.Del(ctx, key) // one each, since on Cluster they are in different slots
			}
			if _, err := deletes.Exec(ctx); err != nil {
				return err
			}
			cursor = next
		}
	}
	return nil
}
