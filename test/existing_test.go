package test

import (
	"database/sql"
	"testing"

	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

// A learner's tables, with the course's columns.
const (
	times      = `create_time timestamp NULL DEFAULT CURRENT_TIMESTAMP, update_time timestamp NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP`
	theirID    = `id bigint(20) unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY`
	options    = `) ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_general_ci ROW_FORMAT = Compact;`
	theirShops = `
CREATE TABLE tb_shop (` + theirID + `, name varchar(128) NOT NULL, type_id bigint unsigned NOT NULL, images varchar(1024) NOT NULL,
  area varchar(128), address varchar(255) NOT NULL, x double unsigned NOT NULL, y double unsigned NOT NULL, avg_price bigint unsigned,
  sold int(10) unsigned zerofill NOT NULL, comments int(10) unsigned zerofill NOT NULL, score int(2) unsigned zerofill NOT NULL,
  open_hours varchar(32), ` + times + `, KEY (type_id)` + options + `
INSERT INTO tb_shop VALUES (7, '🍜面', 1, 'a,b', NULL, '路', 120.15, 30.33, NULL, 89, 10, 9, NULL, '2021-12-22 18:10:39', NULL);`
	theirReviews = `
CREATE TABLE tb_blog (` + theirID + `, shop_id bigint NOT NULL, user_id bigint unsigned NOT NULL, title varchar(255) NOT NULL,
  images varchar(2048) NOT NULL, content varchar(2048) NOT NULL, liked int unsigned, comments int unsigned, ` + times + options + `
INSERT INTO tb_blog VALUES (4, 7, 2, '好🙂', '', '一<br>二', NULL, NULL, '2021-12-28 19:50:01', '2021-12-28 19:50:01');
CREATE TABLE tb_follow (` + theirID + `, user_id bigint unsigned NOT NULL, follow_user_id bigint unsigned NOT NULL,
  create_time timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP` + options
	theirOthers = `
CREATE TABLE tb_shop_type (` + theirID + `, name varchar(32), icon varchar(255), sort int unsigned, ` + times + options + `
INSERT INTO tb_shop_type (id) VALUES (1);
CREATE TABLE tb_user (` + theirID + `, phone varchar(11) NOT NULL UNIQUE, password varchar(128), nick_name varchar(32), icon varchar(255), ` + times + options + `
INSERT INTO tb_user (id, phone, password, nick_name) VALUES (2, '` + phone + `', 'secret', '猫🐱');
CREATE TABLE tb_user_info (user_id bigint unsigned PRIMARY KEY, city varchar(64), introduce varchar(128), fans int unsigned, followee int unsigned,
  gender tinyint(1) unsigned, birthday date, credits int unsigned, level tinyint(1) unsigned, ` + times + options + `
INSERT INTO tb_user_info (user_id, gender, birthday) VALUES (2, 1, '2000-02-29');
CREATE TABLE tb_voucher (` + theirID + `, shop_id bigint unsigned, title varchar(255) NOT NULL, sub_title varchar(255), rules varchar(1024),
  pay_value bigint unsigned NOT NULL, actual_value bigint NOT NULL, type tinyint(1) unsigned NOT NULL, status tinyint(1) unsigned NOT NULL, ` + times + options + `
INSERT INTO tb_voucher (shop_id, title, pay_value, actual_value, type, status) VALUES (7, '券', 1, 2, 0, 1);`
)

// fingerprint covers the rows and the columns of some tables.
func fingerprint(t *testing.T, dsn string, tables ...string) (all string) {
	db, err := sql.Open("mysql", dsn)
	Must(t, err)
	defer db.Close()
	for _, table := range tables {
		var sum, columns string
		Must(t, db.QueryRow("CHECKSUM TABLE "+table).Scan(new(string), &sum))
		Must(t, db.QueryRow(`SELECT GROUP_CONCAT(column_name, column_type, is_nullable ORDER BY ordinal_position)
			FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?`, table).Scan(&columns))
		all += sum + columns
	}
	return all
}

func TestLearnersWholeDatabase(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	Must(t, servers.Exec(where.MySQLDSN, theirShops+theirReviews+theirOthers))
	tables := []string{"tb_shop", "tb_shop_type", "tb_blog", "tb_follow", "tb_user", "tb_user_info", "tb_voucher"}
	before := fingerprint(t, where.MySQLDSN, tables...)
	s := newStack(t, where)
	token := s.a.login(phone)
	for path, want := range map[string]string{
		"/shop/7": `{"id":7,"name":"🍜面","typeId":1,"images":"a,b","address":"路","x":120.15,"y":30.33,` +
			`"sold":89,"comments":10,"score":9,"createTime":"2021-12-22T18:10:39"}`,
		"/blog/4": `{"id":4,"shopId":7,"userId":2,"title":"好🙂","images":"","content":"一\u003cbr\u003e二",` +
			`"createTime":"2021-12-28T19:50:01","updateTime":"2021-12-28T19:50:01","name":"猫🐱","isLike":false}`,
		"/shop-type/list": `[{"id":1}]`,
		"/user/me":        `{"id":2,"nickName":"猫🐱"}`,
		"/user/info/2":    `{"userId":2,"gender":1,"birthday":"2000-02-29"}`,
		"/voucher/list/7": `[{"id":1,"shopId":7,"title":"券","payValue":1,"actualValue":2,"type":0}]`,
	} {
		Equal(t, path, s.b.call(200, "GET", path, token, "").get("data").Raw, want)
	}
	Equal(t, "line breaks", s.a.get("/api/blog/4").text("data.content"), "一<br>二")
	Equal(t, "nearby", s.a.get("/shop/of/type?typeId=1&x=120.149993&y=30.334229").get("data.#.sold").Raw, "[89]")
	Equal(t, "by another emoji", s.a.get("/shop/of/name?name=🍕").get("data").Raw, "[]")
	Equal(t, "rows and columns", fingerprint(t, where.MySQLDSN, tables...), before)

	s.a.call(200, "PUT", "/blog/like/4", token, "")
	Equal(t, "liked", s.b.get("/blog/4").text("data.liked"), "1")
	Equal(t, "new id", s.a.call(200, "POST", "/shop", admin, newShop).text("data"), "8")
}

func TestLearnersPartialDatabase(t *testing.T) {
	t.Parallel()
	for name, tables := range map[string]string{"tb_blog": theirReviews, "tb_shop": theirShops} {
		where, _ := realStores(t)
		Must(t, servers.Exec(where.MySQLDSN, tables))
		before := fingerprint(t, where.MySQLDSN, name)
		a := start(t, where)
		Equal(t, "types", a.get("/shop-type/list").text("data.#"), "10")
		Equal(t, "rows in all", a.get("/shop/of/name").get("data.#").Int()+a.get("/blog/hot").get("data.#").Int(), 1)
		Equal(t, "the first user", a.call(200, "GET", "/user/me", a.login(phone), "").text("data.id"), map[string]string{"tb_blog": "3", "tb_shop": "1"}[name])
		Equal(t, "rows and columns", fingerprint(t, where.MySQLDSN, name), before)
	}
}
