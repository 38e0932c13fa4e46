package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// Sentinel and Cluster prevent the avalanche that follows when a single Redis dies (lesson 08). The URL chooses:
//
//	redis://host:6379                                        one server
//	redis://s1:26379?addr=s2:26379&master_name=mymaster      Sentinel
//	redis://n1:7001?addr=n2:7002                             Cluster
//
// The rest of the program is the same for all three.

// These are the defaults of the URL's read_timeout, write_timeout, dial_timeout and pool_timeout.
// Each round trip has the whole time to itself, so a new connection's handshake takes nothing from its first command.
const (
	replyTimeout   = 200 * time.Millisecond
	connectTimeout = 500 * time.Millisecond
)

// onConnect runs on a new connection, before its first command.
type onConnect func(context.Context, *redis.Conn) error

// newServer makes a client of one server: the only one, Sentinel's master, or a Cluster node.
type newServer func(onConnect) *redis.Client

// Dial returns a client that has our timeouts, but no circuit breaker and no connection check.
func Dial(url string) (redis.UniversalClient, error) {
	return dial(url, func(_ string, client newServer) *redis.Client { return client(nil) })
}

// dial lets prepare make the client of each server.
// No client retries a command, because an error does not mean that the command was not executed.
// Pipelines get no pool of their own, because they would wait for a frozen Redis once in each pool.
func dial(typedURL string, prepare func(name string, client newServer) *redis.Client) (redis.UniversalClient, error) {
	url, err := parseURL(typedURL)
	if err != nil {
		return nil, err
	}
	node := func(options *redis.Options) *redis.Client {
		return prepare(options.Addr, func(check onConnect) *redis.Client {
			o := *options
			o.OnConnect, o.Protocol, o.DisableIdentity = check, 2, true
			o.MaxRetries, o.DialerRetries, o.PipelinePoolSize, o.ContextTimeoutEnabled = -1, 1, -1, true
			setTimeouts(&o.ReadTimeout, &o.WriteTimeout, &o.DialTimeout, &o.PoolTimeout)
			o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
			return redis.NewClient(&o)
		})
	}

	switch query := url.Query(); {
	case query.Has("master_name"):
		options, err := redis.ParseFailoverURL(url.String())
		if err != nil {
			return nil, badOption(err)
		}
		return prepare(options.MasterName, func(check onConnect) *redis.Client {
			o := *options
			o.OnConnect, o.Protocol, o.DisableIdentity = check, 2, true
			o.MaxRetries, o.DialerRetries, o.PipelinePoolSize, o.ContextTimeoutEnabled = -1, 1, -1, true
			setTimeouts(&o.ReadTimeout, &o.WriteTimeout, &o.DialTimeout, &o.PoolTimeout)
			return redis.NewFailoverClient(&o)
		}), nil
	case query.Has("addr"):
		o, err := redis.ParseClusterURL(url.String())
		if err != nil {
			return nil, badOption(err)
		}
		o.NewClient, o.MaxRedirects, o.DisableRoutingPolicies, o.ContextTimeoutEnabled = node, 2, true, true
		setTimeouts(&o.ReadTimeout, &o.WriteTimeout, &o.DialTimeout, &o.PoolTimeout)
		return redis.NewClusterClient(o), nil
	}
	options, err := redis.ParseURL(url.String())
	if err != nil {
		return nil, badOption(err)
	}
	return node(options), nil
}

func setTimeouts(read, write, dial, pool *time.Duration) {
	*read = cmp.Or(*read, replyTimeout)
	*write, *dial, *pool = cmp.Or(*write, *read), cmp.Or(*dial, max(*read, connectTimeout)), cmp.Or(*pool, max(*read, connectTimeout))
}

func badOption(err error) error {
	return fmt.Errorf("%w (%s)", errBadURL, strings.TrimPrefix(err.Error(), "redis: "))
}

// EachMaster visits every server that holds keys, all at the same time.
func EachMaster(ctx context.Context, client redis.UniversalClient, visit func(context.Context, redis.Cmdable) error) error {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error { return visit(ctx, master) })
	}
	return visit(ctx, client)
}

// DeleteKeys deletes every key that matches one of the patterns, on every server.
func DeleteKeys(ctx context.Context, client redis.UniversalClient, patterns ...string) error {
	return EachMaster(ctx, client, func(ctx context.Context, server redis.Cmdable) (err error) {
		for _, pattern := range patterns {
			err = errors.Join(err, DeleteMatches(ctx, server, pattern, nil))
		}
		return err
	})
}

// DeleteMatches deletes the keys of one server that match a pattern. If partner is not nil, it names
// another key to delete with each, which must be in the same Cluster slot.
func DeleteMatches(ctx context.Context, server redis.Cmdable, pattern string, partner func(key string) string) error {
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		keys, next, err := server.Scan(ctx, cursor, pattern, 2000).Result()
		if err != nil {
			return err
		}
		deletes := server.Pipeline()
		for _, key := range keys { // One DEL each, because on Cluster they are in different slots.
			if partner != nil {
				deletes.Del(ctx, partner(key))
			}
			deletes.Del(ctx, key)
		}
		if _, err := deletes.Exec(ctx); err != nil {
			return err
		}
		cursor = next
	}
	return nil
}
