package seckill

import (
	"context"
	"errors"
	"slices"
	"time"

	"shopreview/model"
	"shopreview/repo"
)

const (
	maxBatch     = 500
	storeTimeout = 1500 * time.Millisecond
)

// store decides a batch of admitted orders in one transaction. Each verdict is nil, or the reason why that order was refused.
//
// It checks again what admit.lua has checked, because Redis holds only a copy, which can be lost or go back in time.
// The transactions of one sale take turns at its row, on every server. Without that lock:
//
//  1. Server A reads that the stock is 1, and that user 5 has no order.
//  2. Server B reads the same.
//  3. Both insert an order. The sale is oversold (超卖), and user 5 may have two orders (一人一单).
//
// Storing an order a second time changes nothing, so it does not matter who else is storing it.
func (s *sale) store(ctx context.Context, orders []model.Order) (verdicts []error, err error) {
	verdicts = make([]error, len(orders))
	err = s.DB.Transaction(ctx, s.id, func(tx repo.SaleTx) error {
		stock, err := tx.LockStock()
		if err != nil {
			return err
		}
		orderOf, err := tx.OrderIDs(orders)
		if err != nil {
			return err
		}
		var sold []model.Order
		for i, order := range orders {
			switch existing, hasOrder := orderOf[order.UserID]; {
			case existing == order.ID: // This very order has been stored already.
			case hasOrder:
				verdicts[i] = model.ErrAlreadyBought
			case int64(len(sold)) >= stock:
				verdicts[i] = model.ErrSoldOut
			default:
				sold = append(sold, order)
				orderOf[order.UserID] = order.ID
			}
		}
		return tx.Sell(sold)
	})
	return verdicts, err
}

// storeEach gives every order a verdict. If the database rejects a batch, it tries each half alone,
// so that an order which can never be stored does not hold up the others.
func (s *sale) storeEach(ctx context.Context, orders []model.Order) []error {
	verdicts, err := s.store(ctx, orders)
	switch half := len(orders) / 2; {
	case err == nil:
		return verdicts
	case mayPass(err):
		err = model.ErrOrderDelayed.Because(err)
	case errors.Is(err, model.ErrInternal) && half > 0:
		return append(s.storeEach(ctx, orders[:half]), s.storeEach(ctx, orders[half:])...)
	}
	return slices.Repeat([]error{err}, len(orders))
}

// mayPass reports whether trying again later could give another result.
func mayPass(err error) bool {
	known, ok := errors.AsType[*model.Error](err)
	return ok && known.Kind == model.Unavailable
}

// storeEntries is storeEach for Stream entries. It also returns the ids of those that need no further try.
func (s *sale) storeEntries(entries []entry) (verdicts []error, decided []string) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout) // No single buyer may cancel a batch.
	defer cancel()
	orders := make([]model.Order, len(entries))
	for i, admitted := range entries {
		orders[i] = admitted.order
	}
	verdicts = s.storeEach(ctx, orders)
	for i, verdict := range verdicts {
		if !mayPass(verdict) {
			decided = append(decided, entries[i].streamID)
		}
	}
	return verdicts, decided
}
