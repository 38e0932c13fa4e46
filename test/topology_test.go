//go:build unix

package test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/internal/config"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

func startSentinel(t *testing.T, master *servers.Process) *servers.Process {
	conf, err := os.ReadFile(Root("deploy/redis/sentinel.conf"))
	Must(t, err)
	file := filepath.Join(t.TempDir(), "sentinel.conf")
	Must(t, os.WriteFile(file, []byte(strings.Replace(string(conf), "172.30.77.10 6379", "127.0.0.1 "+servers.Port(master.Addr), 1)), 0o600))
	sentinel, err := servers.Redis(filepath.Dir(file), file, "--sentinel")
	Must(t, err)
	t.Cleanup(sentinel.Kill)
	return sentinel
}

func startSentinels(t *testing.T, master *servers.Process) (url string) {
	sentinels := []*servers.Process{startSentinel(t, master), startSentinel(t, master), startSentinel(t, master)}
	for _, sentinel := range sentinels {
		client := direct(t, sentinel)
		Eventually(t, 30*time.Second, "the sentinels know each other", func() bool {
			return strings.Contains(client.Info(t.Context(), "sentinel").Val(), "slaves=1,sentinels=3")
		})
	}
	return fmt.Sprintf("redis://%s?addr=%s&addr=%s&master_name=mymaster", sentinels[0].Addr, sentinels[1].Addr, sentinels[2].Addr)
}

func TestSentinelFailoverToAReplicaThatLagged(t *testing.T) {
	where, master := realStores(t, "--repl-diskless-sync-delay", "0")
	link := newProxy(t, master.Addr)
	replica := direct(t, StartRedis(t, "--replicaof", "127.0.0.1", servers.Port(link.addr)))
	Eventually(t, 20*time.Second, "the replica follows", func() bool { return strings.Contains(replica.Info(t.Context()).Val(), "master_link_status:up") })
	where.RedisURL = startSentinels(t, master)
	s := newStack(t, where, "HOT_SHOPS=60")

	h := newHistory(s.a, s.b)
	stop := h.run()
	s.a.name(50)
	Eventually(t, 5*time.Second, "the replica has the entry", func() bool { return replica.Exists(t.Context(), "cache:shop:50").Val() == 1 })
	link.cut.Store(true)
	s.a.rename(50, "new")
	master.Kill()
	Eventually(t, 30*time.Second, "both replicas write to the new master", func() bool {
		Equal(t, "names", s.a.name(50)+s.b.name(50), "newnew")
		return s.a.tryRename(51, "a").status == 200 && s.b.tryRename(51, "b").status == 200
	})
	Equal(t, "names", s.a.name(50)+s.b.name(50), "newnew")
	Eventually(t, 5*time.Second, "the hot key is back", func() bool { return replica.Exists(t.Context(), "cache:shop:60").Val() == 1 })
	stop()
	h.mustBeRight(t)
}

func TestSentinelThatNamesAReplicaIsAnOutage(t *testing.T) {
	where, master := realStores(t)
	Must(t, direct(t, master).Do(t.Context(), "REPLICAOF", "127.0.0.1", servers.Port(servers.FreeAddr())).Err())
	where.RedisURL = "redis://" + startSentinel(t, master).Addr + "?master_name=mymaster"
	a := start(t, where)
	a.name(1)
	a.tryRename(1, "lost").within(t, 2*time.Second, 503)
	Must(t, direct(t, master).Do(t.Context(), "REPLICAOF", "NO", "ONE").Err())
	a.recovers()
}

func TestClusterDoesNotRepeatACommandWhoseReplyWasLost(t *testing.T) {
	dsn := NewDatabase(t)
	node := StartRedis(t, "--include", Root("deploy/redis/cluster.conf"))
	link, control := newProxy(t, node.Addr), direct(t, node)
	Must(t, control.ConfigSet(t.Context(), "cluster-announce-ip", "127.0.0.1").Err())
	Must(t, control.ConfigSet(t.Context(), "cluster-announce-port", servers.Port(link.addr)).Err())
	Must(t, control.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	Eventually(t, 20*time.Second, "the cluster is up", func() bool { return strings.Contains(control.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	a := start(t, config.Stores{MySQLDSN: dsn, RedisURL: "redis://" + link.addr + "?addr=" + link.addr})
	a.login(phone) // Redis now knows the scripts.
	code := a.code(phone)
	var sent atomic.Int64
	link.on(func(chunk []byte, toServer bool) bool {
		if toServer && bytes.Contains(chunk, []byte("login:guesses")) {
			sent.Add(1)
		}
		return toServer || sent.Load() != 1 || !bytes.HasPrefix(chunk, []byte(":"))
	})
	a.call(503, "POST", "/user/login", "", loginBody(phone, code))
	Equal(t, "scripts sent", sent.Load(), 1)
}

// onCluster returns a new database and a Cluster of three shards.
func onCluster(t *testing.T) (_ config.Stores, nodes []*servers.Process) {
	dsn := NewDatabase(t)
	Need(t, "redis-cli")
	create := []string{"--cluster", "create"}
	for range 3 {
		node := StartRedis(t, "--include", Root("deploy/redis/cluster.conf"))
		nodes, create = append(nodes, node), append(create, node.Addr)
	}
	Must(t, exec.Command("redis-cli", append(create, "--cluster-yes")...).Run())
	for _, node := range nodes {
		client := direct(t, node)
		Eventually(t, 20*time.Second, "the cluster is up", func() bool { return strings.Contains(client.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	}
	return config.Stores{MySQLDSN: dsn, RedisURL: fmt.Sprintf("redis://%s?addr=%s&addr=%s", nodes[0].Addr, nodes[1].Addr, nodes[2].Addr)}, nodes
}

func TestClusterDegradesOnlyADeadShardsKeys(t *testing.T) {
	where, nodes := onCluster(t)
	s := newStack(t, where)
	s.b.call(200, "GET", "/blog/hot", s.a.login(phone), "")
	s.a.call(200, "POST", "/admin/cache/warm-top", admin, `{"top":120}`)
	for i, variant := range s.a.call(200, "POST", "/admin/lab/update-order", admin, "").get("data").Array() {
		if cured := variant.Get("cured").Bool(); cured || i < 3 {
			Equal(t, variant.Get("variant").Str+" is stale", variant.Get("staleReads").Int() > 0, !cured)
		}
	}
	shards := make([][]int, len(nodes))
	for i, node := range nodes {
		for _, key := range direct(t, node).Keys(t.Context(), "cache:shop:*").Val() {
			var id int
			_, _ = fmt.Sscanf(key, "cache:shop:%d", &id)
			shards[i] = append(shards[i], id)
		}
		Equal(t, "the shard has its share", len(shards[i]) > 20, true)
	}

	for i, fault := range []func(){nodes[0].Pause, nodes[1].Kill} {
		sick, well := shards[i], shards[2]
		s.a.name(sick[0])
		Must(t, direct(t, nodes[i]).Save(t.Context()).Err())
		s.a.rename(sick[0], "new")
		fault()
		for until := time.Now().Add(4 * time.Second); time.Now().Before(until); time.Sleep(50 * time.Millisecond) { // past the node timeout
			Equal(t, "a dead shard's tier", s.b.shop(sick[1]).within(t, time.Second, 200).tier(), "fwd=miss; detail=database")
			s.b.tryRename(sick[1], "lost").within(t, time.Second, 503)
			Equal(t, "a live shard's tier", s.b.shop(well[0]).tier(), "hit; detail=redis")
			s.b.tryRename(well[1], "written").within(t, time.Second, 200)
			s.b.send("GET", "/blog/hot", "", "").within(t, time.Second, 200)
		}
		Must(t, nodes[i].Restart())
		Eventually(t, 15*time.Second, "the shard is back", func() bool {
			Equal(t, "name", s.b.name(sick[0]), "new")
			return s.a.tryRename(sick[1], "back").status == 200 && s.b.tryRename(sick[1], "back").status == 200
		})
		Equal(t, "name", s.b.name(sick[0]), "new")
	}
}
