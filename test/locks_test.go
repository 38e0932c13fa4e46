package test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

// holdLock runs a statement in a session that stays open until the test ends.
func holdLock(t *testing.T, where config.Stores, statements ...string) {
	conn, err := sqlOf(t, where).Conn(t.Context())
	Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	for _, statement := range statements {
		_, err := conn.ExecContext(t.Context(), statement)
		Must(t, err)
	}
}

// whileWritersAreStuck has 30 clients rename shops again and again, and calls check until 60 renames have failed.
func whileWritersAreStuck(a app, shopOf func(client int) int, check func()) {
	var failed atomic.Int64
	giveUp := time.Now().Add(20 * time.Second)
	Together(31, func(i int) {
		for failed.Load() < 60 && time.Now().Before(giveUp) {
			if i == 30 {
				check()
			} else if a.tryRename(shopOf(i), "stuck").within(a.t, 2*time.Second, 503).status == 503 {
				failed.Add(1)
			}
		}
	})
}

func TestLockedTableTakesNoMoreConnections(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	a, db := start(t, where), sqlOf(t, where)
	token := a.login(phone)
	holdLock(t, where, "LOCK TABLES tb_shop READ")
	whileWritersAreStuck(a, func(client int) int { return client + 1 }, func() {
		var waiting int
		Must(t, db.QueryRow("SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE 'Waiting for table%'").Scan(&waiting))
		Equal(t, fmt.Sprint(waiting, " waiting in MySQL is at most twice the table's slots"), waiting <= 12, true)
		a.call(200, "PUT", "/blog/like/1", token, "")
	})
}

func TestWritersStuckOnOneRowStarveNobody(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	a := start(t, where)
	holdLock(t, where, "BEGIN", "UPDATE tb_shop SET name = 'open' WHERE id = 1")
	whileWritersAreStuck(a, func(int) int { return 1 }, func() { a.tryRename(2, "free").within(t, 900*time.Millisecond, 200) })
}

func TestOpenEditInAnSQLiteClientFailsNoRead(t *testing.T) {
	t.Parallel()
	where := config.Stores{DataDir: t.TempDir()}
	a := start(t, where)
	holdLock(t, where, "BEGIN", "UPDATE tb_shop SET name = 'open' WHERE id = 1")
	shop := 1
	whileWritersAreStuck(a, func(client int) int { return client + 1 }, func() {
		shop = shop%120 + 1
		a.shop(shop).within(t, time.Second, 200)
		time.Sleep(20 * time.Millisecond)
	})
}
