package seckill

import (
	"context"
	"maps"
	"sync"
	"time"

	"shopreview/model"
	"shopreview/service/cache"
)

// recheckAfter is how often a process asks the database about a sale while buyers keep coming, however many they are.
const recheckAfter = time.Second

// sale is what one process knows about one voucher.
type sale struct {
	*Seller
	id   uint64
	keys keys

	row        shared[saleRow]
	comparison shared[time.Time] // see reload.go
	queue      queue             // see batch.go
	lastUsed   time.Time         // guarded by sales.mu
}

type saleRow struct {
	model.Sale
	received time.Time
}

// clock returns what the database's clock reads now.
func (r saleRow) clock() time.Time { return r.Now.Add(time.Since(r.received)) }

// checkOpen refuses a buyer who is too early or too late, or who comes when the database has no stock left.
// It goes by a copy of the sale's row that is at most a second old, so these refusals cost neither SQL nor a Redis command.
func (s *sale) checkOpen(ctx context.Context) (identity string, err error) {
	arrived := time.Now()
	row, err := s.row.since(ctx, arrived.Add(-recheckAfter), s.readRow)
	if err != nil { // A sale may have been created since. Whoever creates one waits for a Window.
		if row, err = s.row.since(ctx, arrived.Add(-cache.Window), s.readRow); err != nil {
			return "", err
		}
	}
	switch now := row.clock(); {
	case now.Before(row.Begin):
		return "", model.SaleNotStarted(row.Begin, now)
	case now.After(row.End):
		return "", model.SaleEnded(row.End, now)
	case row.Stock <= 0:
		return "", model.ErrSoldOut
	}
	return row.Identity, nil
}

func (s *sale) readRow(ctx context.Context) (saleRow, error) {
	found, err := s.DB.Sale(ctx, s.id)
	row := saleRow{Sale: found, received: time.Now()}
	if err == nil && row.Stock > 0 && row.Now.Before(row.End) && row.Now.Add(recheckAfter).After(row.Begin) {
		s.announce(ctx, s.id) // Buyers may be admitted in the next second: see watch.go.
	}
	return row, err
}

// sales are the vouchers that have been asked for lately.
type sales struct {
	mu   sync.Mutex
	byID map[uint64]*sale
}

func (s *Seller) sale(id uint64) *sale {
	s.sales.mu.Lock()
	defer s.sales.mu.Unlock()
	found := s.sales.byID[id]
	if found == nil {
		found = &sale{Seller: s, id: id, keys: keysOf(s.KeyPrefix, id)}
		s.sales.byID[id] = found
	}
	found.lastUsed = time.Now()
	return found
}

func (s *sales) forgetUnused() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byID, func(_ uint64, known *sale) bool { return time.Since(known.lastUsed) > 5*recheckAfter })
}
