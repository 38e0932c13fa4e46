package lab

import (
	"context"

	"shopreview/internal/logging"
	"shopreview/service/seckill"
)

var (
	oversold        = text{en: "oversold", zh: "超卖"}
	duplicateOrders = text{en: "duplicate orders", zh: "重复下单"}
	lostOrders      = text{en: "lost orders", zh: "丢单"}
	storedOrders    = text{en: "orders stored", zh: "落库订单数"}
	ordersPerSecond = text{en: "orders/s", zh: "每秒落库订单数"}
)

func flashSale() Experiment {
	return Experiment{
		name: "flash-sale", lessons: text{en: "flash-sale chapter", zh: "优惠券秒杀"},
		title: text{en: "Flash sale: more buyers than vouchers", zh: "秒杀：超卖、一人一单与丢单"},
		setup: text{
			en: "%v buyers want %v vouchers from two servers. Each clicks twice, and for half of them the clicks reach different servers. " +
				"When half the stock is stored, Redis loses the sale's keys. A lost order is an id that a buyer received and the database lacks. " +
				"Compare the rates only on real MySQL and Redis.",
			zh: "%v 个用户通过两台服务器抢 %v 张券。每人连点两次，其中一半人的两次点击落在不同的服务器上。" +
				"一半库存落库时，Redis 丢掉这场秒杀的所有 key。丢单是指用户拿到了订单号，数据库里却没有。只有在真实的 MySQL 和 Redis 上，速度才有可比性。",
		}.with(saleBuyers, saleStock),
		variants: []variant{
			{name: text{en: "check, then write", zh: "先查再写"}, run: rush((*sale).checkThenWrite)},
			{name: text{en: "optimistic lock", zh: "乐观锁"}, run: rush((*sale).optimisticLock)},
			{name: text{en: "lock in the process", zh: "进程内的锁"}, run: rush((*sale).processLock)},
			{name: text{en: "Redis lock", zh: "Redis 分布式锁"}, run: rush((*sale).redisLock)},
			{name: text{en: "script and Stream", zh: "Lua 脚本加 Stream"}, run: rush((*sale).scriptAndStream)},
			{name: text{en: "admit, store, reply", zh: "放行、落库、再响应"}, cure: "service/seckill/seckill.go", run: rush((*sale).ours)},
		},
		figures: []text{oversold, duplicateOrders, lostOrders, storedOrders, ordersPerSecond},
		conclude: func(of []figures) text {
			return text{
				en: "Checking and then writing oversold by %v. The optimistic lock oversold by %v, but it left %v duplicate orders. " +
					"A lock in the process left %v, and a Redis lock left %v, at %v orders a second. The course's script and Stream lost %v orders. " +
					"Replying after a shared transaction oversold by %v, left %v duplicates and lost %v, at %v orders a second.",
				zh: "先查再写超卖 %v 张。乐观锁超卖 %v 张，但有 %v 个重复订单。加进程内的锁后还有 %v 个，换成 Redis 锁后是 %v 个，每秒落库 %v 单。" +
					"课程的 Lua 脚本加 Stream 丢了 %v 单。批量落库之后再响应：超卖 %v 张，重复 %v 单，丢 %v 单，每秒落库 %v 单。",
			}.with(of[0][oversold], of[1][oversold], of[1][duplicateOrders], of[2][duplicateOrders], of[3][duplicateOrders], of[3][ordersPerSecond],
				of[4][lostOrders], of[5][oversold], of[5][duplicateOrders], of[5][lostOrders], of[5][ordersPerSecond])
		},
	}
}

// ours is the product's own flash sale, on the trial's tables and keys.
func (s *sale) ours() purchase {
	var sellers [saleServers]*seckill.Seller
	for i := range sellers {
		sellers[i] = seckill.New(seckill.Config{
			DB: s.db.Sales(s.tables), Redis: s.redis, KeyPrefix: s.keyPrefix, Log: logging.Discard(),
			NextSegment: func(context.Context) (uint64, error) { return s.lastID.Add(1), nil },
		})
		s.others.Go(func() { sellers[i].Run(s.open) })
	}
	return func(ctx context.Context, server int, user uint64) (uint64, error) {
		id, err := sellers[server].Buy(ctx, saleVoucher, user)
		if err == nil {
			s.noteStored()
		}
		return id, err
	}
}
