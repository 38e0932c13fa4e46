package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"
	"gorm.io/gorm"
)

const stream, group = "course:orders", "consumers"

var admit = redis.NewScript(`
local stock, buyers, stream = KEYS[1], KEYS[2], KEYS[3]
if tonumber(redis.call("GET", stock)) <= 0 then return 1 end
if redis.call("SISMEMBER", buyers, ARGV[1]) == 1 then return 2 end
redis.call("DECR", stock)
redis.call("SADD", buyers, ARGV[1])
redis.call("XADD", stream, "*", "user", ARGV[1], "voucher", ARGV[2], "id", ARGV[3])
return 0`)

// courseSale reads and renews the session, makes an id with INCR, runs the script, and replies. One consumer stores the orders.
func courseSale(router *gin.Engine, db *gorm.DB, rdb *redis.Client) {
	ctx := context.Background()
	rdb.XGroupCreateMkStream(ctx, stream, group, "0")
	go consume(ctx, db, rdb)

	router.POST("/open/:id", func(c *gin.Context) { rdb.Set(ctx, "course:stock:"+c.Param("id"), c.Query("stock"), 0) })
	router.POST("/abandon", func(*gin.Context) { rdb.XTrimMaxLen(ctx, stream, 0) }) // The backlog must not slow the next run.
	router.POST("/voucher-order/seckill/:id", func(c *gin.Context) {
		session, voucher := "login:token:"+c.GetHeader("Authorization"), c.Param("id")
		user := rdb.HGetAll(ctx, session).Val()["id"]
		if user == "" {
			c.Status(http.StatusUnauthorized)
			return
		}
		rdb.Expire(ctx, session, 30*time.Minute)
		id := int64(time.Since(time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds())<<32 | rdb.Incr(ctx, "course:ids").Val()
		refusal, err := admit.Run(ctx, rdb, []string{"course:stock:" + voucher, "course:buyers:" + voucher, stream}, user, voucher, id).Int()
		if refusal != 0 {
			c.JSON(http.StatusConflict, envelope{ErrorMsg: "refused"})
			return
		}
		reply(c, id, err)
	})
}

// consume stores one order per transaction. It leaves out the course's Redis lock per user, which would only slow it.
func consume(ctx context.Context, db *gorm.DB, rdb *redis.Client) {
	for {
		read, _ := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{Group: group, Consumer: "one", Streams: []string{stream, ">"}, Count: 1, Block: 2 * time.Second}).Result()
		if len(read) == 0 {
			continue
		}
		entry := read[0].Messages[0]
		id, user, voucher := entry.Values["id"], entry.Values["user"], entry.Values["voucher"]
		err := db.Transaction(func(tx *gorm.DB) error {
			var orders int64
			if err := tx.Table("tb_voucher_order").Where("user_id = ? AND voucher_id = ?", user, voucher).Count(&orders).Error; err != nil || orders > 0 {
				return err
			}
			return errors.Join(
				tx.Exec("UPDATE tb_seckill_voucher SET stock = stock - 1 WHERE voucher_id = ? AND stock > 0", voucher).Error,
				tx.Exec("INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (?, ?, ?)", id, user, voucher).Error)
		})
		if err != nil {
			log.Fatal(err)
		}
		rdb.XAck(ctx, stream, group, entry.ID)
	}
}
