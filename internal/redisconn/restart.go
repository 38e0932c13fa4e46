package redisconn

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"
)

// Redis can go back in time:
//
//  1. It saves a snapshot, or its replica lags, while cache:shop:1 holds the old row.
//  2. A write deletes the entry, commits and replies.
//  3. Redis restarts from the snapshot, or Sentinel promotes the replica. The old row is back.
//
// Either way the server has a new run_id, and go-redis reconnects to it without telling us. So a marker key
// names the run_id and the database that our keys belong to. Each new connection checks the marker
// before its first command, and deletes our keys if it is wrong.
//
//	If the marker                              it means                   so we delete
//	has another run_id                         a restart or a failover    entries and logins
//	has another database                       a changed MYSQL_DSN        entries
//	is missing                                 a new server               entries
//	is missing in a run that we have checked   someone ran FLUSHALL       nothing

var (
	errReplica     = errors.New("this Redis is a replica: point REDIS_URL at its master")
	errClusterNode = errors.New("this Redis is a Cluster node: add ?addr=host:port, naming any node, to REDIS_URL")
	errClearing    = errors.New("still deleting the keys of an earlier run of Redis")
)

// server guards the connections to one Redis server.
type server struct {
	*Redis
	newClient   newServer
	breaker     *Breaker
	clearing    singleflight.Group
	checkedRuns sync.Map // the run_ids whose marker we have found right
}

func (r *Redis) newServer(name string, newClient newServer) *redis.Client {
	s := &server{Redis: r, newClient: newClient, breaker: NewBreaker(name, r.log)}
	s.breaker.refusal = r.refusal
	client := newClient(func(ctx context.Context, conn *redis.Conn) error {
		return s.check(context.WithValue(ctx, insideKey{}, true), conn)
	})
	client.AddHook(s.breaker)
	r.servers.Store(client, s)
	return client
}

// check returns nil if the server behind conn can be trusted.
func (s *server) check(ctx context.Context, conn redis.Cmdable) error {
	found, err := s.inspect(ctx, conn)
	if err != nil || found.isSentinel {
		return err
	}
	s.Invalidations.expectRun(found.runID)
	if found.marker == s.markerOf(found.runID) {
		s.checkedRuns.Store(found.runID, true)
		return nil
	}
	patience := replyTimeout
	if !s.started.Load() {
		patience = 10 * time.Second
	}
	select {
	case job := <-s.clearing.DoChan(found.runID, func() (any, error) { return nil, s.clear(found.runID) }):
		return job.Err
	case <-time.After(patience):
		return errClearing // Redis counts as down until the job is done.
	}
}

// clear deletes our keys and sets the marker. It uses one connection, so that it all happens in one run of the server.
func (s *server) clear(runID string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	client := s.newClient(nil)
	defer client.Close()
	conn := client.Conn()
	defer conn.Close()

	found, err := s.inspect(ctx, conn)
	if err != nil || found.runID != runID {
		return errors.Join(errClearing, err)
	}
	_, checked := s.checkedRuns.Load(runID)
	if found.marker != "" && !strings.HasPrefix(found.marker, runID+" ") {
		s.log.Info.Printf("Redis has restarted or failed over: deleting our entries and logins")
		err = s.keys.DeleteLogins(ctx, conn)
	}
	if found.marker != s.markerOf(runID) && (found.marker != "" || !checked) {
		for _, pattern := range s.keys.Entries {
			err = errors.Join(err, DeleteMatches(ctx, conn, pattern, nil))
		}
	}
	if err != nil {
		return err
	}
	if err := conn.Set(ctx, found.markerKey, s.markerOf(runID), 0).Err(); err != nil {
		return err
	}
	s.checkedRuns.Store(runID, true)
	s.cold.Store(true)
	return nil
}

func (s *server) markerOf(runID string) string { return runID + " " + s.database }

// inspection is what a server says about itself.
type inspection struct {
	isSentinel               bool // go-redis shows us its connections to the sentinels too
	runID, markerKey, marker string
}

func (s *server) inspect(ctx context.Context, conn redis.Cmdable) (found inspection, err error) {
	info, pipeline := redis.NewInfoCmd(ctx, "info"), conn.Pipeline()
	_ = pipeline.Process(ctx, info) // This only queues the command.
	marker := pipeline.Get(ctx, markerKey(0))
	_, _ = pipeline.Exec(ctx) // Each command has its own error.
	switch role := info.Item("Replication", "role"); {
	case info.Err() != nil:
		return found, info.Err()
	case role == "":
		return inspection{isSentinel: true}, nil
	case role != "master":
		return found, errReplica
	case info.Item("Cluster", "cluster_enabled") == "1" && !s.isCluster():
		return found, errClusterNode
	}
	n := 0
	for ; n < 1000 && redis.HasErrorPrefix(marker.Err(), "MOVED"); n++ { // A shard's marker is the first one that it does not redirect.
		marker = conn.Get(ctx, markerKey(n+1))
	}
	if marker.Err() != nil && !errors.Is(marker.Err(), redis.Nil) {
		return found, marker.Err()
	}
	return inspection{runID: runIDOf(info), markerKey: markerKey(n), marker: marker.Val()}, nil
}

func runIDOf(info *redis.InfoCmd) string { return info.Item("Server", "run_id") }

func markerKey(n int) string { return fmt.Sprintf("shopreview:marker:{%d}", n) }
