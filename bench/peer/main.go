// Command peer is what shopreview is measured against: minimal Gin handlers, with no logging and no metrics.
// PEER chooses the design.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/gin-gonic/gin"
	rediscache "github.com/go-redis/cache/v9"
	"github.com/redis/go-redis/v9"
	"github.com/zeromicro/go-zero/core/logx"
	"github.com/zeromicro/go-zero/core/stat"
	zerocache "github.com/zeromicro/go-zero/core/stores/cache"
	zeroredis "github.com/zeromicro/go-zero/core/stores/redis"
	"github.com/zeromicro/go-zero/core/syncx"
	"gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"shopreview/model"
)

const ttl, nullTTL = 30 * time.Minute, 2 * time.Minute

// lookup fails with gorm.ErrRecordNotFound if there is no such shop.
type lookup func(ctx context.Context, id string, into *model.Shop) error

type envelope struct {
	Success  bool        `json:"success"`
	Data     *model.Shop `json:"data,omitempty"`
	ErrorMsg string      `json:"errorMsg,omitempty"`
}

func main() {
	debug.SetGCPercent(400) // as shopreview does
	db := database(os.Getenv("MYSQL_DSN"))
	query := func(ctx context.Context, id string, into *model.Shop) error {
		return db.WithContext(ctx).Table("tb_shop").Where("id = ?", id).Take(into).Error
	}
	addr := os.Getenv("REDIS_ADDR")
	rdb := redis.NewClient(&redis.Options{Addr: addr, PoolSize: 128, Protocol: 2})

	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.GET("/healthz", func(*gin.Context) {})
	switch os.Getenv("PEER") {
	case "bare Gin":
		router.GET("/shop/:id", constant(query))
	case "client-side cache":
		router.GET("/shop/:id", clientSideCache(addr, query))
	case "the course's design":
		router.GET("/shop/:id", serve(course(rdb, query)))
		courseLists(router, db)
		courseSale(router, db, rdb)
	case "go-zero":
		router.GET("/shop/:id", serve(goZero(addr, query)))
	case "go-redis/cache":
		router.GET("/shop/:id", serve(goRedisCache(rdb, query)))
	}
	log.Fatal(router.Run(os.Getenv("HTTP_ADDR")))
}

func database(dsn string) *gorm.DB {
	db, err := gorm.Open(mysql.Open(dsn+"?parseTime=true&interpolateParams=true"), &gorm.Config{Logger: logger.Discard})
	if err != nil {
		log.Fatal(err)
	}
	pool, _ := db.DB()
	pool.SetMaxOpenConns(28)
	pool.SetMaxIdleConns(28)
	return db
}

func serve(get lookup) gin.HandlerFunc {
	return func(c *gin.Context) {
		var shop model.Shop
		switch err := get(context.Background(), c.Param("id"), &shop); {
		case errors.Is(err, gorm.ErrRecordNotFound):
			c.JSON(http.StatusNotFound, envelope{ErrorMsg: "no shop has this id"})
		case err != nil:
			c.JSON(http.StatusInternalServerError, envelope{ErrorMsg: err.Error()})
		default:
			c.JSON(http.StatusOK, envelope{Success: true, Data: &shop})
		}
	}
}

// constant is the limit: the bytes of shop 1, whatever the id.
func constant(query lookup) gin.HandlerFunc {
	var shop model.Shop
	if err := query(context.Background(), "1", &shop); err != nil {
		log.Fatal(err)
	}
	body, _ := json.Marshal(envelope{Success: true, Data: &shop})
	return func(c *gin.Context) { c.Data(http.StatusOK, "application/json; charset=utf-8", body) }
}

// clientSideCache is go-redis's own local tier, with room for every shop. The bytes go out unchecked. A miss takes the course's way.
func clientSideCache(addr string, query lookup) gin.HandlerFunc {
	rdb := redis.NewClient(&redis.Options{Addr: addr, PoolSize: 128, Protocol: 3, ClientSideCacheConfig: &redis.ClientSideCacheConfig{MaxEntries: 400_000}})
	onMiss := serve(course(rdb, query))
	return func(c *gin.Context) {
		if value := rdb.Get(context.Background(), "cache:shop:"+c.Param("id")).Val(); value != "" {
			c.Data(http.StatusOK, "application/json; charset=utf-8", []byte(`{"success":true,"data":`+value+`}`))
		} else {
			onMiss(c)
		}
	}
}

// course is GET, decode and encode, with null caching.
func course(rdb *redis.Client, query lookup) lookup {
	return func(ctx context.Context, id string, into *model.Shop) error {
		key := "cache:shop:" + id
		switch value, err := rdb.Get(ctx, key).Bytes(); {
		case err == nil && len(value) == 0:
			return gorm.ErrRecordNotFound
		case err == nil:
			return json.Unmarshal(value, into)
		case !errors.Is(err, redis.Nil):
			return err
		}
		err := query(ctx, id, into)
		if errors.Is(err, gorm.ErrRecordNotFound) {
			rdb.Set(ctx, key, "", nullTTL)
		} else if err == nil {
			value, _ := json.Marshal(into)
			rdb.Set(ctx, key, value, ttl)
		}
		return err
	}
}

func goZero(addr string, query lookup) lookup {
	logx.Disable()
	stat.DisableLog()
	node := zerocache.NewNode(zeroredis.MustNewRedis(zeroredis.RedisConf{Host: addr, Type: zeroredis.NodeType}),
		syncx.NewSingleFlight(), zerocache.NewStat("shop"), gorm.ErrRecordNotFound,
		zerocache.WithExpiry(ttl), zerocache.WithNotFoundExpiry(nullTTL))
	return func(ctx context.Context, id string, into *model.Shop) error {
		return node.TakeCtx(ctx, into, "cache:shop:"+id, func(any) error { return query(ctx, id, into) })
	}
}

// goRedisCache has a local tier with room for every shop, which keeps each for as long as Redis does. It caches an absent shop as the zero one.
func goRedisCache(rdb *redis.Client, query lookup) lookup {
	tiers := rediscache.New(&rediscache.Options{Redis: rdb, LocalCache: rediscache.NewTinyLFU(200_000, ttl)})
	return func(ctx context.Context, id string, into *model.Shop) error {
		err := tiers.Once(&rediscache.Item{Ctx: ctx, Key: "cache:shop:" + id, Value: into, TTL: ttl, Do: func(item *rediscache.Item) (any, error) {
			var shop model.Shop
			err := query(ctx, id, &shop)
			if errors.Is(err, gorm.ErrRecordNotFound) {
				item.TTL, err = nullTTL, nil
			}
			return &shop, err
		}})
		if err == nil && into.ID == 0 {
			return gorm.ErrRecordNotFound
		}
		return err
	}
}
