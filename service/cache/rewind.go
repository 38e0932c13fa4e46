package cache

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"
)

// Redis can go back in time:
//
//  1. It saves a snapshot, or a replica lags, while cache:shop:1 holds the old row.
//  2. A write deletes the entry, commits and replies.
//  3. Redis restarts from the snapshot, or Sentinel promotes the replica. The old row is back.
//
// Either way the server has another run_id, and go-redis reconnects to it without a word.
// So a marker key names the run_id and the database that the keys belong to, and a gate
// holds each new connection until the marker is right, deleting our keys first if it is not.
//
//	The marker is                            which means                    so we delete
//	different                                a restart or a failover        entries and logins
//	missing                                  a first start                  entries
//	missing, in a run that we have checked   someone ran FLUSHALL           nothing

var (
	errReplica     = errors.New("this Redis is a replica: point REDIS_URL at its master")
	errClusterNode = errors.New("this Redis is a Cluster node: add ?addr=host:port, naming any node, to REDIS_URL")
	errClearing    = errors.New("still deleting the keys of an earlier run of Redis")
)

// gate guards the connections to one server.
type gate struct {
	*Redis
	newClient newServer
	jobs      singleflight.Group // one clearing at a time
}

// admit returns nil if the server behind conn can be trusted.
func (g *gate) admit(ctx context.Context, conn redis.Cmdable) error {
	found, err := g.inspect(ctx, conn)
	if err != nil || found.sentinel {
		return err
	}
	if found.marker == found.want {
		g.verified.Store(found.want, true)
		return nil
	}
	select {
	case job := <-g.jobs.DoChan(found.want, func() (any, error) { return nil, g.clear(found.want) }):
		return job.Err
	case <-ctx.Done():
		return errClearing // Redis counts as down until the job is done
	}
}

// clear deletes our keys and sets the marker, all on one connection and so in one run of the server.
func (g *gate) clear(want string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	client := g.newClient(nil)
	defer client.Close()
	conn := client.Conn()
	defer conn.Close()

	found, err := g.inspect(ctx, conn)
	if err != nil || found.want != want {
		return errors.Join(errClearing, err)
	}
	_, verified := g.verified.Load(want)
	switch {
	case found.marker == want: // another replica was quicker
	case found.marker != "":
		g.log.Info.Printf("Redis has restarted, failed over or served another database: deleting our entries and logins")
		err = deleteKeys(ctx, conn, append([]string{g.keys.Logins}, g.keys.Entries...))
	case !verified:
		err = deleteKeys(ctx, conn, g.keys.Entries)
	}
	if err != nil {
		return err
	}
	if err := conn.Set(ctx, found.markerKey, want, 0).Err(); err != nil {
		return err
	}
	g.verified.Store(want, true)
	g.cold.Store(true)
	return nil
}

// inspection is what a server says about itself.
type inspection struct {
	sentinel          bool // go-redis shows us its connections to the sentinels too
	markerKey, marker string
	want              string // what the marker should be
}

func (g *gate) inspect(ctx context.Context, conn redis.Cmdable) (found inspection, err error) {
	info := redis.NewInfoCmd(ctx, "info")
	if _, err := conn.Pipelined(ctx, func(p redis.Pipeliner) error { return p.Process(ctx, info) }); err != nil {
		return found, err
	}
	switch role := info.Item("Replication", "role"); {
	case role == "":
		return inspection{sentinel: true}, nil
	case role != "master":
		return found, errReplica
	case info.Item("Cluster", "cluster_enabled") == "1" && !g.isCluster():
		return found, errClusterNode
	case g.pairing.Load() == nil:
		return found, errUnpaired
	}
	found.want = info.Item("Server", "run_id") + " " + *g.pairing.Load()
	for n := range 1000 { // a Cluster shard's marker is the first one that it does not redirect
		found.markerKey = markerKey(n)
		found.marker, err = conn.Get(ctx, found.markerKey).Result()
		if _, moved := redis.IsMovedError(err); !moved {
			break
		}
	}
	if errors.Is(err, redis.Nil) {
		err = nil
	}
	return found, err
}

func markerKey(n int) string { return fmt.Sprintf("shopreview:marker:{%d}", n) }
