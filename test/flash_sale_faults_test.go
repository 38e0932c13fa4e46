//go:build unix

package test

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

// saleHistory is the sample sale on two servers, and everything that its buyers have been told.
type saleHistory struct {
	stack
	db     saleDB
	server *servers.Process // Redis
	stock  int              // all that was ever put on sale

	stalled atomic.Bool // no transaction of the sale gets as far as its row
	mu      sync.Mutex
	userOf  map[string]int // by the order id that the user received
}

func newSaleHistory(t *testing.T, binary string) *saleHistory {
	where, server := realStores(t)
	proxied, mysql, _ := throughProxies(t, where)
	proxied.RedisURL = where.RedisURL
	h := &saleHistory{server: server, stock: 100, userOf: map[string]int{}}
	h.stack = stack{T: t, where: where, a: startBinary(t, binary, proxied), b: startBinary(t, binary, proxied), redis: direct(t, server)}
	h.db = h.saleDB()
	mysql.on(func(chunk []byte, toServer bool) bool {
		if toServer && bytes.Contains(chunk, []byte("INSERT INTO tb_voucher_order")) {
			time.Sleep(50 * time.Millisecond) // The transactions of the two servers then overlap.
		}
		stall := toServer && h.stalled.Load() && bytes.Contains(chunk, []byte("SELECT `stock`"))
		for stall && h.stalled.Load() && t.Context().Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		return !stall
	})
	return h
}

// click has the users from first to last buy at once, each on every one of the given servers.
func (h *saleHistory) click(first, last int, on ...app) (answered bool) {
	var failed atomic.Bool
	Together((last-first+1)*len(on), func(i int) {
		user := first + i/len(on)
		r := on[i%len(on)].tryBuy(sampleSale, h.plantBuyer(user))
		h.mu.Lock()
		defer h.mu.Unlock()
		if r.status == 200 {
			h.userOf[r.text("data")] = user
		} else if r.status != 409 {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// buyAll clicks until every user has a yes or a no.
func (h *saleHistory) buyAll(first, last int, on ...app) {
	h.Helper()
	Eventually(h, 30*time.Second, "every buyer has an answer", func() bool { return h.click(first, last, on...) })
}

func (h *saleHistory) waiting() int {
	return int(h.redis.XLen(h.Context(), "seckill:stream:{1}").Val())
}

// killBetweenAdmitAndStore kills server a when it has admitted the users from first to last. Then it calls andThen.
// The Stream must be empty at the start.
func (h *saleHistory) killBetweenAdmitAndStore(first, last int, andThen func()) {
	h.Helper()
	h.stalled.Store(true)
	Eventually(h, 30*time.Second, "the buyers are admitted", func() bool {
		go h.click(first, last, h.a)
		return Within(500*time.Millisecond, func() bool { return h.waiting() > last-first })
	})
	h.a.Kill()
	andThen()
	h.stalled.Store(false)
}

// broken returns the first of the promises that the database does not keep.
func (h *saleHistory) broken() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, user := range h.userOf {
		if h.db.number("SELECT COUNT(*) FROM tb_voucher_order WHERE id = CAST(? AS SIGNED) AND user_id = ?", id, user) != 1 {
			return fmt.Errorf("lost: user %d received the order id %s", user, id)
		}
	}
	if h.db.number("SELECT COUNT(*) - COUNT(DISTINCT user_id) FROM tb_voucher_order") > 0 {
		return errors.New("duplicate: " + h.db.totals(sampleSale))
	}
	if h.db.number("SELECT COUNT(*) FROM tb_voucher_order") > h.stock {
		return errors.New("oversold: " + h.db.totals(sampleSale))
	}
	return nil
}

// sellsTheRest allows twice the promised 5 s, for a busy machine.
func (h *saleHistory) sellsTheRest(first, last int, on ...app) error {
	soldOut := func() bool {
		h.click(first, last, on...)
		return h.db.number("SELECT stock FROM tb_seckill_voucher") <= 0
	}
	if !Within(10*time.Second, soldOut) {
		return errors.New("stranded: " + h.db.totals(sampleSale))
	}
	return nil
}

// settle waits until every admitted order is decided. One that was left over would take the stock of the next step.
func (h *saleHistory) settle() error {
	if !Within(15*time.Second, func() bool { return h.waiting() <= 0 }) {
		return fmt.Errorf("stranded: %d orders stay in the Stream", h.waiting())
	}
	return nil
}

func (h *saleHistory) run() error {
	flush := func() { Must(h, h.redis.FlushAll(h.Context()).Err()) }
	for _, step := range []func() error{
		func() error { // The sale begins without a fault.
			h.buyAll(1, 10, h.a, h.b)
			return nil
		},
		func() error { // A server dies with admitted orders, and Redis loses them too.
			h.killBetweenAdmitAndStore(11, 20, flush)
			return h.a.Restart()
		},
		func() error { // Redis is flushed, and then frozen, in the middle of a crowd.
			var crowd sync.WaitGroup
			crowd.Go(func() { h.click(11, 25, h.a, h.b) })
			time.Sleep(20 * time.Millisecond)
			flush()
			crowd.Go(func() { h.click(26, 40, h.a, h.b) })
			time.Sleep(5 * time.Millisecond)
			h.server.Pause()
			time.Sleep(600 * time.Millisecond)
			h.server.Resume()
			crowd.Wait()
			h.buyAll(11, 40, h.a, h.b)
			return nil
		},
		func() error { // Redis goes back to before the users 41 to 90 bought, and ten of them buy again.
			Must(h, h.redis.Save(h.Context()).Err())
			h.buyAll(41, 90, h.a, h.b)
			Must(h, h.server.Restart())
			h.buyAll(41, 50, h.a, h.b)
			return nil
		},
		func() error { // Redis now admits far more buyers than there are vouchers.
			return h.sellsTheRest(101, 160, h.a, h.b)
		},
		func() error { // More stock arrives, which Redis knows nothing of.
			Must(h, h.redis.Set(h.Context(), "seckill:stock:{1}", 0, 0).Err())
			h.restock(10)
			return h.sellsTheRest(201, 220, h.a, h.b)
		},
		func() error { // A server dies with admitted orders that Redis keeps.
			Must(h, h.redis.Del(h.Context(), "seckill:stock:{1}").Err())
			h.restock(20)
			h.killBetweenAdmitAndStore(301, 310, func() {})
			return h.sellsTheRest(311, 340, h.b)
		},
	} {
		if err := errors.Join(step(), h.settle(), h.broken()); err != nil {
			return err
		}
	}
	Equal(h, "the sale", h.db.totals(sampleSale), "130 orders by 130 users, 0 left")
	Equal(h, "buyers received order ids", len(h.userOf) > 50, true)
	return nil
}

func (h *saleHistory) restock(more int) {
	h.stock += more
	h.byHand(fmt.Sprint("UPDATE tb_seckill_voucher SET stock = stock + ", more))
}

func TestFlashSaleHistory(t *testing.T) {
	Must(t, newSaleHistory(t, binary(t)).run())
}

func TestFlashSaleHistoryFailsWithoutEachGuard(t *testing.T) {
	Need(t, "mysqld")
	for guard, m := range map[string]struct{ file, old, replacement, fault string }{
		"the wait for the COMMIT": {"service/seckill/batch.go", "	select {\n", "	select {\n	default:\n		return nil\n", "lost"},
		"the check for an order":  {"service/seckill/store.go", "case hasOrder:", "case hasOrder && false:", "duplicate"},
		"the cut to the stock":    {"service/seckill/store.go", ">= stock:", ">= stock+1000:", "oversold"},
		"the row lock":            {"repo/sale.go", "query.Clauses(forUpdate)", "query", "duplicate|oversold"},
		"the comparison":          {"service/seckill/reload.go", "if !wrong {", "if loaded {", "stranded"},
		"the consumer":            {"service/seckill/consumer.go", "waiting.Idle >= abandonedAfter", "waiting.Idle >= time.Hour", "stranded"},
	} {
		t.Run(guard, func(t *testing.T) {
			t.Parallel()
			err := newSaleHistory(t, mutant(t, m.file, m.old, m.replacement)).run()
			if err == nil || !regexp.MustCompile(m.fault).MatchString(err.Error()) {
				t.Errorf("got %v, want a history that is %s", err, m.fault)
			}
		})
	}
}

func TestADeadServersOrderIsCompleted(t *testing.T) {
	t.Parallel()
	h := newSaleHistory(t, binary(t))
	completed := func(orders int) func() bool {
		return func() bool { return h.db.number("SELECT COUNT(*) FROM tb_voucher_order") == orders && h.waiting() == 0 }
	}
	h.killBetweenAdmitAndStore(1, 3, func() {})
	Eventually(t, 15*time.Second, "a server that has had no buyer completes the orders", completed(3))

	h.b.buyerTokens(10_000) // SCAN then needs several pages.
	h.b.Kill()
	Must(t, h.a.Restart())
	h.killBetweenAdmitAndStore(4, 6, func() {})
	Must(t, h.b.Restart())
	Eventually(t, 15*time.Second, "a server that starts later completes the orders", completed(6))
}

func TestFlashSaleOnSentinel(t *testing.T) {
	where, master := realStores(t, "--repl-diskless-sync-delay", "0")
	replica := direct(t, StartRedis(t, "--replicaof", "127.0.0.1", servers.Port(master.Addr)))
	Eventually(t, 20*time.Second, "the replica follows", func() bool { return strings.Contains(replica.Info(t.Context()).Val(), "master_link_status:up") })
	where.RedisURL = startSentinels(t, master)
	s := newStack(t, where)
	s.rushSale(sampleSale, s.a.buyerTokens(40))

	master.Kill()
	Eventually(t, 30*time.Second, "both servers use the new master", func() bool {
		return s.a.tryRename(1, "a").status == 200 && s.b.tryRename(1, "b").status == 200
	})
	s.sellsOut(s.a.buyerTokens(200))
}

func TestFlashSaleOnCluster(t *testing.T) {
	where, _ := onCluster(t)
	s := newStack(t, where)
	tokens := s.a.buyerTokens(200)

	// The consumer has to store the first order, because the row is locked for longer than its buyer waits.
	lock, err := s.saleDB().Begin()
	Must(t, err)
	_, err = lock.Exec("SELECT * FROM tb_seckill_voucher FOR UPDATE")
	Must(t, err)
	s.a.buy(503, sampleSale, tokens[0])
	Must(t, lock.Rollback())
	s.sellsOut(tokens)
}
