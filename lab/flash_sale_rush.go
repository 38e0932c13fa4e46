package lab

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"shopreview/model"
	"shopreview/repo"
)

const (
	saleVoucher  = 1
	saleStock    = 200
	saleBuyers   = 300
	saleServers  = 2
	buyersAtOnce = 32
)

// purchase is one click, on one of the servers. It returns the order id that the buyer receives.
type purchase func(ctx context.Context, server int, user uint64) (orderID uint64, err error)

// sale is a trial's flash sale.
type sale struct {
	*trial
	tables    repo.SaleTables
	keyPrefix string
	open      context.Context // ends when every buyer has had an answer

	lastID     atomic.Uint64
	stored     atomic.Int64
	lastStored atomic.Pointer[time.Time]
}

// rush sends the crowd to a sale of the given design, and then looks at the orders in the database.
func rush(design func(*sale) purchase) func(*trial) {
	return func(t *trial) {
		open, closeSale := context.WithCancel(t.ctx)
		defer closeSale()
		// One table stands for both tb_voucher and tb_seckill_voucher.
		tables := repo.SaleTables{Vouchers: t.tablePrefix + "sale", Sales: t.tablePrefix + "sale", Orders: t.tablePrefix + "orders"}
		s := &sale{trial: t, tables: tables, keyPrefix: t.name + ":seckill:", open: open}
		if !t.must(s.createTables()) {
			return
		}
		buy, began := design(s), time.Now()
		received := s.sendBuyers(buy)
		closeSale()
		t.others.Wait()
		s.countOrders(received, began)
	}
}

func (s *sale) createTables() error {
	orm := s.db.ORM(context.WithoutCancel(s.ctx)) // A cancelled CREATE could finish after the clean-up.
	return errors.Join(
		orm.Exec("CREATE TABLE "+s.tables.Sales+" (voucher_id bigint PRIMARY KEY, id bigint, status int, stock int,"+
			" begin_time datetime, end_time datetime, create_time datetime)").Error,
		orm.Exec("INSERT INTO "+s.tables.Sales+" (voucher_id, id, status, stock) VALUES (?, ?, 1, ?)", saleVoucher, saleVoucher, saleStock).Error,
		orm.Exec("CREATE TABLE "+s.tables.Orders+" (id bigint PRIMARY KEY, user_id bigint, voucher_id bigint)").Error)
}

// sendBuyers returns the order ids that the buyers received.
func (s *sale) sendBuyers(buy purchase) (received []uint64) {
	click := func(server int, user uint64) {
		ctx, cancel := context.WithTimeout(s.ctx, 10*time.Second)
		defer cancel()
		if id, err := buy(ctx, server, user); err == nil {
			s.locked(func() { received = append(received, id) })
		} else if !errors.Is(err, model.ErrSoldOut) && !errors.Is(err, model.ErrAlreadyBought) {
			s.check(err)
		}
	}
	var buyers errgroup.Group
	buyers.SetLimit(buyersAtOnce)
	for i := 0; i < saleBuyers && s.ctx.Err() == nil; i++ {
		buyers.Go(func() error {
			var clicks sync.WaitGroup
			clicks.Go(func() { click(i%saleServers, uint64(i+1)) })
			clicks.Go(func() { click(i/saleServers%saleServers, uint64(i+1)) })
			clicks.Wait()
			return nil
		})
	}
	_ = buyers.Wait() // Each click has counted its own error.
	return received
}

// keys are the stock, the set of buyers and the Stream, named as the product names them.
func (s *sale) keys() (keys []string) {
	for _, name := range []string{"stock", "order", "stream"} {
		keys = append(keys, fmt.Sprintf("%s%s:{%d}", s.keyPrefix, name, saleVoucher))
	}
	return keys
}

// noteStored is called for each order that has been committed. Halfway through the stock, Redis loses the sale.
func (s *sale) noteStored() {
	s.lastStored.Store(new(time.Now()))
	if s.stored.Add(1) == saleStock/2 {
		s.must(s.redis.Del(s.ctx, s.keys()...).Err())
	}
}

func (s *sale) countOrders(received []uint64, began time.Time) {
	var orders []struct{ ID, UserID uint64 }
	if !s.must(s.db.ORM(s.ctx).Table(s.tables.Orders).Select("id, user_id").Find(&orders).Error) {
		return
	}
	exists, users := map[uint64]bool{}, map[uint64]bool{}
	for _, order := range orders {
		exists[order.ID], users[order.UserID] = true, true
	}
	for _, id := range received {
		if !exists[id] {
			s.count(lostOrders)
		}
	}
	s.record(storedOrders, float64(len(orders)))
	s.record(oversold, float64(max(0, len(orders)-saleStock)))
	s.record(duplicateOrders, float64(len(orders)-len(users)))
	if last := s.lastStored.Load(); last != nil {
		s.record(ordersPerSecond, float64(len(orders))/last.Sub(began).Seconds())
	}
}
