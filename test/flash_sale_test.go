package test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/glebarez/sqlite"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

// sampleSale is the voucher of the sale that an empty database gets. It has a stock of 100.
const sampleSale = 1

func saleBody(stock int, begin, end string) string {
	return fmt.Sprintf(`{"shopId":2,"title":"秒杀券","payValue":800,"actualValue":1000,"stock":%d,"beginTime":%q,"endTime":%q}`, stock, begin, end)
}

// newSale adds a sale of one voucher.
func (a app) newSale(begin, end string) int {
	a.t.Helper()
	return int(a.call(200, "POST", "/voucher/seckill", admin, saleBody(1, begin, end)).get("data").Int())
}

func (a app) buyerTokens(count int) []string {
	a.t.Helper()
	tokens := strings.Fields(a.call(200, "POST", fmt.Sprint("/admin/tokens?count=", count), admin, "").body)
	if len(tokens) != count {
		a.t.Fatalf("got %d tokens, want %d", len(tokens), count)
	}
	return tokens
}

func buyPath(voucher int) string { return fmt.Sprint("/voucher-order/seckill/", voucher) }

func (a app) tryBuy(voucher int, token string) reply {
	return a.send("POST", buyPath(voucher), token, "")
}

func (a app) buy(status, voucher int, token string) reply {
	a.t.Helper()
	return a.call(status, "POST", buyPath(voucher), token, "")
}

// saleDB is the stack's database, for looking at the orders.
type saleDB struct {
	*sql.DB
	t *testing.T
}

func (s stack) saleDB() saleDB {
	driver, source := "mysql", s.where.MySQLDSN
	if source == "" {
		driver, source = sqlite.DriverName, filepath.Join(s.where.DataDir, "shopreview.db")+"?_pragma=busy_timeout(2000)"
	}
	db, err := sql.Open(driver, source)
	Must(s, err)
	s.Cleanup(func() { _ = db.Close() })
	return saleDB{DB: db, t: s.T}
}

func (db saleDB) number(query string, args ...any) (n int) {
	db.t.Helper()
	Must(db.t, db.QueryRow(query, args...).Scan(&n))
	return n
}

// totals describes a sale as "<orders> orders by <users> users, <stock> left".
func (db saleDB) totals(voucher int) string {
	db.t.Helper()
	var orders, users, stock int
	Must(db.t, db.QueryRow(`SELECT COUNT(*), COUNT(DISTINCT user_id), (SELECT stock FROM tb_seckill_voucher WHERE voucher_id = ?)
		FROM tb_voucher_order WHERE voucher_id = ?`, voucher, voucher).Scan(&orders, &users, &stock))
	return fmt.Sprintf("%d orders by %d users, %d left", orders, users, stock)
}

func (db saleDB) hasOrder(id string) bool {
	return db.number("SELECT COUNT(*) FROM tb_voucher_order WHERE id = CAST(? AS SIGNED)", id) == 1
}

// rushSale has each buyer click twice at once, on different servers. A buyer who gets a 503 clicks again.
func (s stack) rushSale(voucher int, tokens []string) (orderIDs []string) {
	var mu sync.Mutex
	var clicks errgroup.Group
	clicks.SetLimit(200)
	giveUp := time.Now().Add(30 * time.Second)
	for i := range 2 * len(tokens) {
		clicks.Go(func() error {
			r := s.either(i).tryBuy(voucher, tokens[i/2])
			for ; r.status == 503 && time.Now().Before(giveUp); r = s.either(i).tryBuy(voucher, tokens[i/2]) {
				time.Sleep(100 * time.Millisecond)
			}
			mu.Lock()
			defer mu.Unlock()
			if code := r.text("code"); r.status == 200 {
				orderIDs = append(orderIDs, r.text("data"))
			} else if code != "sold_out" && code != "already_bought" {
				return fmt.Errorf("a buyer got %d %s", r.status, r.body)
			}
			return nil
		})
	}
	Must(s, clicks.Wait())
	return orderIDs
}

// sellsOut rushes the sample sale, and checks that its 100 vouchers go to 100 users.
func (s stack) sellsOut(tokens []string) {
	s.Helper()
	db, received := s.saleDB(), s.rushSale(sampleSale, tokens)
	for _, id := range received {
		Equal(s, "order "+id+" is in the database", db.hasOrder(id), true)
	}
	Eventually(s, 10*time.Second, "the Stream is empty", func() bool { return s.redis.XLen(s.Context(), "seckill:stream:{1}").Val() == 0 })
	Equal(s, "the sale", db.totals(sampleSale), "100 orders by 100 users, 0 left")
	Equal(s, "buyers received order ids", len(received) > 0, true)
}

// buysAfterReset waits until a server has noticed that the sale was reset in SQL, and sells a voucher again.
func (a app) buysAfterReset(token string) {
	a.t.Helper()
	Eventually(a.t, 5*time.Second, "the voucher is on sale again", func() bool { return a.tryBuy(sampleSale, token).status == 200 })
}

func TestFlashSaleRushAndResetInSQL(t *testing.T) {
	eachStack(t, func(s stack) {
		buyers := 1000
		if s.a == s.b {
			buyers = 150 // The embedded Redis runs scripts slowly.
		}
		tokens := s.a.buyerTokens(buyers)
		s.sellsOut(tokens)
		for _, key := range []string{"seckill:stock:{1}", "seckill:order:{1}", "seckill:stream:{1}"} {
			ttl := s.redis.TTL(s.Context(), key).Val()
			Equal(s, key+" expires within a day", 0 < ttl && ttl <= 24*time.Hour, true)
		}

		started := time.Now()
		queries := s.sqlDuring(func() { Equal(s, "orders once sold out", len(s.rushSale(sampleSale, tokens)), 0) })
		if allowed := 4 * (2 + int(time.Since(started).Seconds())); queries > allowed {
			s.Errorf("%d refusals took %d queries, want at most %d", 2*buyers, queries, allowed)
		}

		s.byHand("DELETE FROM tb_voucher_order; UPDATE tb_seckill_voucher SET stock = 100")
		s.a.buysAfterReset(tokens[0])
		s.b.buysAfterReset(tokens[1])
		s.sellsOut(tokens)
	})
}

func TestFlashSalePurchase(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		tokens := s.a.buyerTokens(2)
		Equal(s, "no orders yet", s.a.call(200, "GET", "/voucher-order/of/me", tokens[0], "").get("data").Raw, "[]")
		id := s.a.buy(200, sampleSale, tokens[0]).get("data")
		made := time.Date(2022, 1, 1, 0, 0, int(id.Uint()>>32), 0, time.UTC)
		Equal(s, "the id begins with the time", time.Since(made).Abs() < time.Minute, true)
		mine := s.b.call(200, "GET", "/voucher-order/of/me", tokens[0], "")
		Equal(s, "my orders", mine.get("data.#.id").Raw+mine.get("data.#.voucherId").Raw, "["+id.Raw+"][1]")
		Equal(s, "another user's orders", s.b.call(200, "GET", "/voucher-order/of/me", tokens[1], "").get("data").Raw, "[]")
		Equal(s, "the stock in the list", s.b.get("/voucher/list/1").get("data.#.stock").Raw, "[99]")

		Equal(s, "a second click", s.b.buy(409, sampleSale, tokens[0]).text("code"), "already_bought")
		Equal(s, "on the course's page", s.b.call(200, "POST", "/api"+buyPath(sampleSale), tokens[0], "").text("errorMsg"), "禁止重复下单")
		Equal(s, "an ordinary voucher", s.a.buy(409, 2, tokens[0]).text("code"), "not_a_flash_sale")
		Equal(s, "an unknown voucher", s.a.buy(404, 42, tokens[0]).text("code"), "voucher_not_found")
		s.a.buy(401, sampleSale, "")
		Equal(s, "the new sale's id", s.b.newSale("2020-01-01", "2037-01-01"), 42)
		s.a.buy(200, 42, tokens[0])
		Equal(s, "the last one has gone", s.a.buy(409, 42, tokens[1]).text("code"), "sold_out")

		s.byHand("DELETE FROM tb_voucher_order") // The stock stays as it is.
		s.b.buysAfterReset(tokens[0])
	})
}

func TestFlashSaleTimesAreOnTheDatabasesClock(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		// MySQL's clock is 13 hours ahead of its server's. SQLite's clock is the server's own.
		zone := time.Local
		if where.MySQLDSN != "" {
			where.MySQLDSN, zone = where.MySQLDSN+"?time_zone=%27%2B13:00%27", time.FixedZone("", 13*3600)
		}
		a, now := start(t, where), time.Now().Truncate(time.Second)
		token := a.buyerTokens(1)[0]
		plain := func(d time.Duration) string { return now.Add(d).In(zone).Format("2006-01-02T15:04:05") }
		zoned := func(d time.Duration) string { return now.Add(d).In(time.FixedZone("", -7*3600)).Format(time.RFC3339) }

		a.buy(200, sampleSale, token)
		for _, typed := range []func(time.Duration) string{plain, zoned} {
			a.buy(200, a.newSale(typed(-time.Minute), typed(10*time.Minute)), token)
			for code, offset := range map[string]time.Duration{"sale_not_started": 10 * time.Minute, "sale_ended": -20 * time.Minute} {
				id := a.newSale(typed(offset), typed(offset+10*time.Minute))
				Equal(t, "beginTime", a.get("/voucher/list/2").text(fmt.Sprintf("data.#(id==%d).beginTime", id)), plain(offset))
				refusal := a.buy(409, id, token)
				Equal(t, "code", refusal.text("code"), code)
				_, reading, _ := strings.Cut(refusal.text("errorMsg"), "clock reads ")
				Equal(t, "the clock "+reading+" is right", plain(-time.Second) <= reading && reading < plain(5*time.Minute), true)
			}
		}
		for _, typed := range []string{"2030-01-02 08:05:00", " 2030/1/2 8:05 ", "２０３０-01-02T08：05：00", "2030-01-02t08:05:00.700"} {
			id := a.newSale(typed, "2031-01-01")
			Equal(t, typed, a.get("/voucher/list/2").text(fmt.Sprintf("data.#(id==%d).beginTime", id)), "2030-01-02T08:05:00")
		}
	})
}

func TestVoucherInput(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		const ordinary = `{"shopId":2,"title":"券","rules":"一\r\n二","payValue":"800","actualValue":1000}`
		good := saleBody(5, "2030-01-01", "2030-01-02")
		for _, bad := range []struct {
			status            int
			path, body, cause string
		}{
			{400, "/voucher/seckill", saleBody(-1, "2030-01-01", "2030-01-02"), "stock"},
			{400, "/voucher/seckill", strings.Replace(good, `"stock":5`, `"stock":2147483648`, 1), "stock"},
			{400, "/voucher/seckill", saleBody(5, "2030-01-02", "2030-01-01"), "endTime must be after beginTime"},
			{400, "/voucher/seckill", saleBody(5, "tomorrow", "2030-01-01"), "beginTime"},
			{400, "/voucher/seckill", saleBody(5, "2030-02-30", "2031-01-01"), "beginTime"},
			{400, "/voucher/seckill", saleBody(5, "2030-01-01", "2099-01-01"), "endTime must be from"},
			{404, "/voucher/seckill", strings.Replace(good, `"shopId":2`, `"shopId":999`, 1), "shop 999"},
			{400, "/voucher/seckill", strings.Replace(good, `{`, `{"type":0,`, 1), "type"},
			{400, "/voucher/seckill", ordinary, "stock is required"},
			{400, "/voucher", good, "/voucher/seckill"},
			{400, "/voucher", strings.Replace(ordinary, "1000", "0", 1), "actualValue"},
			{400, "/voucher", strings.Replace(ordinary, "券", " ", 1), "title"},
		} {
			if message := s.a.call(bad.status, "POST", bad.path, admin, bad.body).text("errorMsg"); !strings.Contains(message, bad.cause) {
				s.Errorf("%s: %q does not name %q", bad.body, message, bad.cause)
			}
		}
		s.a.call(401, "POST", "/voucher/seckill", s.a.buyerTokens(1)[0], good)
		db := s.saleDB()
		Equal(s, "vouchers and sales", db.number("SELECT COUNT(*) FROM tb_voucher")+db.number("SELECT COUNT(*) FROM tb_seckill_voucher"), 41+1)

		s.a.call(200, "POST", "/voucher", admin, ordinary)
		s.a.call(200, "POST", "/voucher/seckill", admin, good)
		Equal(s, "the list", s.b.get("/voucher/list/2").get("data").Raw,
			`[{"id":42,"shopId":2,"title":"券","rules":"一\n二","payValue":800,"actualValue":1000,"type":0},`+
				`{"id":43,"shopId":2,"title":"秒杀券","payValue":800,"actualValue":1000,"type":1,"stock":5,"beginTime":"2030-01-01T00:00:00","endTime":"2030-01-02T00:00:00"}]`)
	})
}

func TestFlashSaleMadeInSQLWithDuplicatesAndZeroDates(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		tokens := s.a.buyerTokens(3) // These are the users 13 to 15.
		statements := `INSERT INTO tb_voucher (id, shop_id, title, pay_value, actual_value, type) VALUES (70, 2, 'x', 1, 2, 1);
			INSERT INTO tb_seckill_voucher VALUES (70, 1, '0000-00-00 00:00:00', '0000-00-00 00:00:00', '0000-00-00 00:00:00', '0000-00-00 00:00:00');
			INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (1, 13, 70), (2, 13, 70)`
		for user := 1000; user < 3500; user++ { // That is more than Redis is given at once.
			statements += fmt.Sprintf(", (%d, %[1]d, 70)", user)
		}
		if s.where.MySQLDSN != "" {
			statements = "SET sql_mode = '';" + statements
		}
		s.byHand(statements)
		Must(s, s.redis.Set(s.Context(), "seckill:stock:70", 9, 0).Err()) // This is the Java project's key.

		Equal(s, "endTime", s.a.get("/voucher/list/2").text("data.0.endTime"), "2038-01-18T00:00:00")
		Equal(s, "an earlier buyer", s.a.buy(409, 70, tokens[0]).text("code"), "already_bought")
		Equal(s, "their orders", s.a.call(200, "GET", "/voucher-order/of/me", tokens[0], "").get("data.#.id").Raw, `["2","1"]`)
		Equal(s, "buyers in Redis", s.redis.SCard(s.Context(), "seckill:order:{70}").Val(), 2501)
		s.b.buy(200, 70, tokens[1])
		s.a.buy(409, 70, tokens[2])
		Equal(s, "the sale", s.saleDB().totals(70), "2503 orders by 2502 users, 0 left")
		Equal(s, "the Java project's key", s.redis.Get(s.Context(), "seckill:stock:70").Val(), "9")

		s.byHand("UPDATE tb_voucher SET status = 2 WHERE id = 1")
		Equal(s, "a withdrawn sale", s.a.buy(404, sampleSale, tokens[0]).text("code"), "voucher_not_found")
	})
}

// plantBuyer writes a session straight into Redis, as learners' scripts do.
func (s stack) plantBuyer(user int) (token string) {
	token = fmt.Sprint("planted-", user)
	s.redis.HSet(s.Context(), "login:token:"+token, "id", user) // If Redis is down, so is the purchase.
	return token
}

func TestOrderIDsAreUniqueAfterAFlush(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		counters := map[uint32]bool{} // If these differ, the ids do, whichever seconds they fall in.
		for user := 1; user <= 20; user++ {
			Must(s, s.redis.FlushAll(s.Context()).Err())
			counters[uint32(s.either(user).buy(200, sampleSale, s.plantBuyer(user)).get("data").Uint())] = true
		}
		Equal(s, "different counters", len(counters), 20)
	})
}

func TestAnOrderThatCannotBeStoredBlocksNoOther(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		// The database rejects the orders of user 13.
		trigger := "CREATE TRIGGER picky BEFORE INSERT ON tb_voucher_order WHEN NEW.user_id = 13 BEGIN SELECT RAISE(ABORT, 'no'); END"
		if s.where.MySQLDSN != "" {
			trigger = "ALTER TABLE tb_voucher_order ADD CHECK (user_id <> 13)"
		}
		s.byHand(trigger + "; UPDATE tb_seckill_voucher SET stock = 21")
		tokens, db := s.a.buyerTokens(22), s.saleDB()
		Together(20, func(i int) { s.a.buy(map[bool]int{true: 500, false: 200}[i == 0], sampleSale, tokens[i]) })

		// These entries are not orders of this sale: one is garbage, and one is from another database.
		for _, values := range [][]string{{"what", "ever"}, {"id", "77", "userId", "5", "sale", "another"}} {
			Must(s, s.redis.XAdd(s.Context(), &redis.XAddArgs{Stream: "seckill:stream:{1}", Values: values}).Err())
		}
		s.a.buy(200, sampleSale, tokens[20])
		Eventually(s, 15*time.Second, "the rejected order's voucher is sold", func() bool { return s.b.tryBuy(sampleSale, tokens[21]).status == 200 })
		Eventually(s, 15*time.Second, "the Stream is empty", func() bool { return s.redis.XLen(s.Context(), "seckill:stream:{1}").Val() == 0 })
		Equal(s, "the sale", db.totals(sampleSale), "21 orders by 21 users, 0 left")
		Equal(s, "the other database's order is stored", db.hasOrder("77"), false)
	})
}

func TestAPurchaseThatGot503IsCompleted(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		tokens := s.a.buyerTokens(2)
		s.a.buy(200, sampleSale, tokens[0])
		lock, err := s.saleDB().Begin()
		Must(s, err)
		_, err = lock.Exec("UPDATE tb_seckill_voucher SET stock = 50")
		Must(s, err)
		Equal(s, "the reply says where to look", strings.Contains(s.a.buy(503, sampleSale, tokens[1]).text("errorMsg"), "/voucher-order/of/me"), true)
		Must(s, lock.Rollback())
		Eventually(s, 15*time.Second, "the order exists", func() bool {
			return s.b.send("GET", "/voucher-order/of/me", tokens[1], "").get("data.#").Int() == 1
		})
	})
}

func TestFlashSaleOnARedisWithoutStreams(t *testing.T) {
	t.Parallel()
	var without []string
	for name := range strings.FieldsSeq("XADD XLEN XACK XDEL XGROUP XREADGROUP XPENDING XCLAIM UNLINK") {
		without = append(without, "--rename-command", name, "")
	}
	where, _ := realStores(t, without...)
	a := start(t, where)
	token := a.buyerTokens(1)[0]
	refusal := a.buy(409, sampleSale, token)
	Equal(t, "code", refusal.text("code"), "redis_too_old")
	Equal(t, "it names the version", strings.Contains(refusal.text("errorMsg"), "Redis 5.0"), true)
	a.rename(1, "new")
	Equal(t, "name", a.name(1), "new")
	Equal(t, "stock", a.get("/voucher/list/1").text("data.0.stock"), "100")
	Equal(t, "the lab names it too", strings.Contains(a.call(200, "POST", "/admin/lab/flash-sale", admin, "").text("data.0.skipped"), "Redis 5.0"), true)
	Equal(t, "warnings", strings.Count(a.Output(), " WARN "), 0)
}

func TestAFullStreamAdmitsNobody(t *testing.T) {
	t.Parallel()
	where, server := realStores(t)
	a, rdb := start(t, where), redis.NewClient(&redis.Options{Addr: server.Addr})
	defer rdb.Close()
	token := a.buyerTokens(1)[0]
	Must(t, rdb.Eval(t.Context(), `for i = 1, 5000 do redis.call("XADD", KEYS[1], "*", "n", i) end return 0`, []string{"seckill:stream:{1}"}).Err())
	Equal(t, "code", a.buy(503, sampleSale, token).text("code"), "overloaded")
	Eventually(t, 15*time.Second, "the consumer makes room", func() bool { return a.tryBuy(sampleSale, token).status == 200 })

	consumerCalls := func() string { return rdb.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_xlen") }
	Eventually(t, 20*time.Second, "the consumer falls silent", func() bool {
		before := consumerCalls()
		time.Sleep(1200 * time.Millisecond)
		return before != "" && consumerCalls() == before
	})
}

func TestTokensForALoadTest(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		for _, count := range []string{"", "0", "-1", "many", "100001"} {
			s.a.call(400, "POST", "/admin/tokens?count="+count, admin, "")
		}
		s.a.call(401, "POST", "/admin/tokens?count=1", "", "")
		userOf := func(token string) int64 { return s.b.call(200, "GET", "/user/me", token, "").get("data.id").Int() }
		first := s.a.buyerTokens(1)[0]
		s.b.call(404, "GET", "/user/14", first, "") // This leaves an empty value.
		s.a.buyerTokens(2)
		s.b.call(200, "GET", "/user/14", first, "")

		s.byHand("INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (1, 900, 1)") // No new user may get this order.
		tokens := s.b.buyerTokens(600)
		Equal(s, "the users", fmt.Sprint(userOf(first), userOf(tokens[0]), userOf(tokens[2]), userOf(tokens[599])), "13 13 901 1498")
		Equal(s, "all users", s.saleDB().number("SELECT COUNT(*) FROM tb_user"), 12+600)
		s.hasTTL("login:token:"+tokens[300], 30*time.Minute)

		s.byHand("DELETE FROM tb_user WHERE id > 12") // This is what restoring a dump does.
		s.a.buyerTokens(1)
		s.b.call(401, "GET", "/user/me", tokens[599], "")
	})
}
