package test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

func (s stack) rowsIn(tableAndCondition string) (n int) {
	s.Helper()
	Must(s, sqlOf(s.T, s.where).QueryRow("SELECT COUNT(*) FROM "+tableAndCondition).Scan(&n))
	return n
}

func TestFollows(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		me := s.a.login(phone) // This is user 13, who has no profile row.
		read := func(path, field string) string { return s.b.call(200, "GET", path, me, "").get(field).Raw }
		s.byHand("DELETE FROM tb_follow")
		s.a.call(400, "PUT", "/follow/13/true", me, "")
		s.a.call(400, "PUT", "/follow/1/maybe", me, "")
		s.a.call(404, "PUT", "/follow/999/true", me, "")
		for id := 1; id <= 10; id++ {
			Together(4, func(i int) { s.either(i).call(200, "PUT", fmt.Sprintf("/follow/%d/true", id), me, "") })
		}
		Equal(s, "rows", s.rowsIn("tb_follow"), 10)

		s.byHand("INSERT INTO tb_follow (user_id, follow_user_id) VALUES (13, 2), (1, 2), (1, 2), (1, 11), (1, 13), (1, 13)")
		s.redis.FlushAll(s.Context())
		me = s.a.login(phone)
		Equal(s, "following", read("/follow/or/not/2", "data"), "true")
		Equal(s, "in common", read("/follow/common/1", "data.#.id"), "[2]")
		Equal(s, "my profile", read("/user/info/13", "data"), `{"userId":13,"fans":1,"followee":10}`)
		Equal(s, "their counts", read("/user/info/2", "[data.fans,data.followee]"), "[2,0]")
		for range 2 {
			s.a.call(200, "PUT", "/follow/2/false", me, "")
		}
		Equal(s, "following", read("/follow/or/not/2", "data"), "false")
		Equal(s, "in common", read("/follow/common/1", "data"), "[]")
	})
}

func TestFeedHasNoGapOrRepeat(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		me := s.a.login(phone)
		write := func(author int) string { return fmt.Sprintf("(1, %d, 't', '', 'c')", author) }
		const insert = "INSERT INTO tb_blog (shop_id, user_id, title, images, content) VALUES "
		var rows, want []string
		for i := range 80 { // All are written in one second, by more authors than a page holds. The last 25 have one author.
			author := 100 + min(i, 55)*7%16
			if rows = append(rows, write(author)); author < 114 {
				want = append([]string{fmt.Sprint(37 + i)}, want...)
			}
		}
		s.byHand(insert + strings.Join(rows, ","))
		for i := range 20 { // Some of these rows are duplicates.
			s.byHand(fmt.Sprintf("INSERT INTO tb_follow (user_id, follow_user_id) VALUES (13, %d)", 100+i%14))
		}
		var got []string
		for query := fmt.Sprint("lastId=", time.Now().Add(-24*time.Hour).UnixMilli()); len(got) < 200; { // The browser's clock is wrong.
			page := s.b.call(200, "GET", "/blog/of/follow?"+query, me, "").get("data")
			if !page.Exists() {
				break
			}
			for _, id := range page.Get("list.#.id").Array() {
				got = append(got, id.Raw)
			}
			query = "offset=" + page.Get("offset").Raw + "&lastId=" + page.Get("minTime").Raw
			s.byHand(insert + write(101))
		}
		Equal(s, "the feed", fmt.Sprint(got), fmt.Sprint(want))

		s.a.call(200, "PUT", "/follow/101/false", me, "")
		authors := s.b.call(200, "GET", "/blog/of/follow", me, "").get("data.list.#.userId")
		Equal(s, "after unfollowing", len(authors.Array()) == 10 && !strings.Contains(authors.Raw, "101"), true)
	}, "TZ=Pacific/Kiritimati")
}

func TestCheckIns(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		if where.MySQLDSN != "" { // This stops MySQL's clock on the 5th of a month, so that the test can cross the 1st.
			stopped := where
			stopped.MySQLDSN += fmt.Sprint("?timestamp=", time.Date(2024, 3, 5, 12, 0, 0, 0, time.Local).Unix())
			s := newStack(t, stopped)
			s.where = where
			checkIns(s)
		} else {
			checkIns(newStack(t, where))
		}
	})
}

func checkIns(s stack) {
	me := s.a.login(phone)
	streak := func() int { return int(s.b.call(200, "GET", "/user/sign/count", me, "").get("data").Int()) }
	Equal(s, "before checking in", streak(), 0)
	Together(8, func(i int) { s.either(i).call(200, "POST", "/user/sign", me, "") })
	Equal(s, "rows", s.rowsIn("tb_sign"), 1)

	var date string
	Must(s, sqlOf(s.T, s.where).QueryRow("SELECT CAST(date AS CHAR) FROM tb_sign").Scan(&date))
	today, err := time.Parse(time.DateOnly, date)
	Must(s, err)
	add := func(daysAgo ...int) {
		for _, n := range daysAgo {
			day := today.AddDate(0, 0, -n)
			s.byHand(fmt.Sprintf("INSERT INTO tb_sign (user_id, year, month, date) VALUES (13, %d, %d, '%s')", day.Year(), day.Month(), day.Format(time.DateOnly)))
		}
	}
	add(1, 1, 3, 4, 5, 6)
	Equal(s, "up to a gap", streak(), min(2, today.Day()))
	add(2)
	Equal(s, "up to the first of the month", streak(), min(7, today.Day()))
}
