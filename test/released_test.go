package test

import (
	"fmt"
	"os"
	"testing"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

// Commit f757caa wrote the files in testdata/format-1, from its seed and a few requests. Only its admin token was changed afterwards.
func TestDataOfTheReleasedFormatOpensWhole(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		s := stack{T: t, where: where}
		if where.MySQLDSN == "" {
			Must(t, os.CopyFS(where.DataDir, os.DirFS(Root("test/testdata/format-1"))))
		} else {
			dump, err := os.ReadFile(Root("test/testdata/format-1/mysql.sql"))
			Must(t, err)
			s.byHand(string(dump))
		}
		before := everyRow(t, where)
		a := start(t, where, "ADMIN_TOKEN=")
		Equal(t, "the rows are unchanged", everyRow(t, where) == before, true)

		const oldAdmin = "token-of-the-fixture"
		a.call(200, "POST", "/user/code?phone="+phone, "", "")
		code := a.call(200, "GET", "/admin/login-code?phone="+phone, oldAdmin, "").text("data")
		token := a.call(200, "POST", "/user/login", "", loginBody(phone, code)).text("data")
		Equal(t, "shops", a.name(1)+a.name(121), "改过的🍜新店")
		Equal(t, "the hot shop", a.call(200, "GET", "/admin/cache/shop/2", oldAdmin, "").get("data.expireTime").Exists(), true)
		Equal(t, "the review", a.call(200, "GET", "/blog/of/me", token, "").get("data.0.[id,name,content,liked,isLike]").Raw, `[37,"老用户","一\n二",1,true]`)
		Equal(t, "a voucher", a.get("/voucher/list/1").get("data.#.payValue").Raw, "[5200]")
		Equal(t, "the next shop", a.call(200, "POST", "/shop", oldAdmin, newShop).text("data"), "122")
		a.call(200, "PUT", "/follow/1/true", token, "")
		a.call(200, "POST", "/user/sign", token, "")
		a.call(200, "GET", "/voucher-order/of/me", token, "")
	})
}

// everyRow returns the contents of the tables that the released format has.
func everyRow(t *testing.T, where config.Stores) (all string) {
	db := sqlOf(t, where)
	for _, table := range []string{
		"tb_shop", "tb_shop_type", "tb_user", "tb_user_info", "tb_blog", "tb_voucher", "shopreview_hot", "shopreview_like",
	} {
		rows, err := db.Query("SELECT * FROM " + table + " ORDER BY 1")
		Must(t, err)
		columns, err := rows.Columns()
		Must(t, err)
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		for rows.Next() {
			Must(t, rows.Scan(targets...))
			all += fmt.Sprintln(table, values)
		}
		Must(t, rows.Err())
	}
	return all
}
