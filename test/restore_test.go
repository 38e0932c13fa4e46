//go:build unix

package test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"shopreview/internal/config"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

// restoreSeed does what restoring a dump of the seed does to one table: its later rows go, and so does its next id.
func (s stack) restoreSeed(table string, lastID int) {
	s.byHand(fmt.Sprintf("DELETE FROM %s WHERE id > %d", table, lastID))
	if s.where.MySQLDSN != "" {
		s.byHand("ALTER TABLE " + table + " AUTO_INCREMENT = 1")
	} else {
		s.byHand("DELETE FROM sqlite_sequence WHERE name = '" + table + "'")
	}
}

const javaSession = "login:token:0123456789abcdef0123456789abcdef"

func TestTokenDoesNotOutliveItsUserInARestore(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		s.redis.HSet(s.Context(), javaSession, "id", 1)
		first := s.a.login(phone)
		s.restoreSeed("tb_user", 12)
		second := s.b.login("13800000002")
		Equal(s, "the id is used again", s.a.call(200, "GET", "/user/me", second, "").text("data.id"), "13")
		s.a.call(401, "PUT", "/user/me", first, `{"nickName":"not mine"}`)
		Equal(s, "a session that we did not write", s.exists(javaSession), true)

		// In a dump from elsewhere, the id belongs to someone else, and nobody has to sign up.
		s.byHand("UPDATE tb_user SET phone = '13900000009' WHERE id = 13")
		Eventually(s, 5*time.Second, "the session ends", func() bool { return s.a.send("GET", "/user/me", second, "").status == 401 })
	})
}

func TestEntriesDoNotOutliveARestoreMadeWhileStopped(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	a := start(t, where)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		a.name(1)
		a.Stop(signal)
		Must(t, servers.Exec(where.MySQLDSN, fmt.Sprintf("UPDATE tb_shop SET name = '%s' WHERE id = 1", signal)))
		Must(t, a.Restart())
		Equal(t, "name", a.name(1), signal.String())
	}
	Equal(t, "beside a running server, a new one deletes nothing", start(t, where).shop(1).tier(), "hit; detail=redis")
}

func TestCopyOfTheDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	start(t, where)
	copied, original := NewDatabase(t), where.MySQLDSN[strings.LastIndex(where.MySQLDSN, "/")+1:]
	for _, table := range []string{"shopreview_setting", "shopreview_migration", "tb_shop"} {
		Must(t, servers.Exec(copied, fmt.Sprintf("CREATE TABLE %s LIKE %s.%[1]s; INSERT INTO %[1]s SELECT * FROM %[2]s.%[1]s", table, original)))
	}
	refuses(t, "different database", settings(t, where, "MYSQL_DSN="+copied)...)
}

func TestBloomFilterFollowsARestore(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		absent := 1000
		flood := func() { // It uses up the lookups that the filter lets through, and makes it catch up.
			Eventually(s, 10*time.Second, "the filter answers", func() bool {
				Together(10, func(i int) { s.a.shop(absent + i) })
				absent += 11
				return s.a.shop(absent-1).tier() == "hit; detail=bloom"
			})
		}
		s.byHand("INSERT INTO tb_shop (id, name, type_id, images, address, x, y, sold, comments, score) VALUES (500, 'by hand', 1, '', '', 1, 1, 0, 0, 0)")
		Eventually(s, 5*time.Second, "the filter has the shop", func() bool { flood(); return s.a.shop(500).status == 200 })
		s.restoreSeed("tb_shop", 120)
		for want := 121; want < 125; want++ {
			Equal(s, "new id", int(s.b.call(200, "POST", "/shop", admin, newShop).get("data").Int()), want)
			Together(30, func(i int) { s.a.shop(absent + 100*want + i) })
			Equal(s, "status", s.a.shop(want).status, 200)
		}
		flood()
	})
}

func TestRedisRestartDeletesOnlyOurLogins(t *testing.T) {
	t.Parallel()
	where, redis := realStores(t)
	a, control := start(t, where), direct(t, redis)
	token, code := a.login(phone), a.code("13800000002")
	control.HSet(t.Context(), javaSession, "id", 1)
	control.Set(t.Context(), "login:code:13800000003", "123456", time.Minute)
	Must(t, control.Save(t.Context()).Err())
	Must(t, redis.Restart())
	a.recovers()
	a.call(401, "GET", "/user/me", token, "")
	a.call(400, "POST", "/user/login", "", loginBody("13800000002", code))
	Equal(t, "the Java project's keys", control.Exists(t.Context(), javaSession, "login:code:13800000003").Val(), 2)
	Equal(t, "its session's user", a.call(200, "GET", "/user/me", strings.TrimPrefix(javaSession, "login:token:"), "").text("data.id"), "1")
}

func TestHalfImportedDump(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	Must(t, servers.Exec(where.MySQLDSN, theirReviews)) // Its review is by user 2, of shop 7.
	a := start(t, where)
	a.logged(`reviews but no shops.*--init-command="SET SESSION sql_mode='NO_ENGINE_SUBSTITUTION'"`)
	Together(6, func(i int) {
		token := a.login(fmt.Sprint("1380000000", i))
		Equal(t, "a new user's reviews", a.call(200, "GET", "/blog/of/me", token, "").get("data").Raw, "[]")
	})
	Equal(t, "a new shop's id", a.call(200, "POST", "/shop", admin, newShop).text("data"), "8")
}

func TestImportingTheDumpAgain(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	s := stack{T: t, where: where, a: start(t, where)}
	indexes := func() (names string) {
		Must(t, sqlOf(t, where).QueryRow(`SELECT GROUP_CONCAT(DISTINCT index_name ORDER BY index_name) FROM information_schema.statistics
			WHERE table_schema = DATABASE() AND index_name LIKE 'shopreview%'`).Scan(&names))
		return names
	}
	before := indexes()
	s.byHand("DROP TABLE tb_shop, tb_blog, tb_follow, tb_seckill_voucher;" + theirShops + theirReviews)
	for _, path := range []string{"/shop/of/type?typeId=1", "/shop/of/type?typeId=1&x=120.15&y=30.33", "/blog/hot", "/blog/of/shop?id=7"} {
		Equal(t, path, s.a.get(path).text("data.#"), "1")
	}
	s.a.Stop(syscall.SIGTERM)
	Must(t, s.a.Restart())
	Equal(t, "indexes", indexes(), before)
	s.byHand("SELECT * FROM tb_seckill_voucher")
}

func TestPermanentSQLErrorIsA500(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		s := stack{T: t, where: where, a: start(t, where)}
		s.byHand("ALTER TABLE tb_shop_type RENAME COLUMN sort TO place")
		r := s.a.call(500, "GET", "/shop-type/list", "", "")
		Equal(t, "Retry-After", r.header.Get("Retry-After"), "")
		s.a.logged("WARN .*sort")
	})
}
