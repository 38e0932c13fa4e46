package service

import (
	"context"

	"shopreview/model"
	"shopreview/service/cache"
)

// Lists are not cached here: any write could change any page. They run under the caps of cache/limit.go.

const (
	typePageSize = 5
	pageSize     = 10
	nearbyMetres = 5000
)

// OfType returns a page of one type's shops.
func (s *Shops) OfType(ctx context.Context, q model.ShopQuery, number int) ([]model.Shop, error) {
	page := model.Page{Number: number, Size: typePageSize}
	radii := []float64{nearbyMetres}
	if q.Near != nil && q.SortBy == "" {
		// A full page from a small circle is the right page, since all other shops are farther away.
		radii = []float64{300, 1200, nearbyMetres}
	}
	return cache.Within(ctx, s.Limits.Lists, func(ctx context.Context) (shops []model.Shop, err error) {
		for _, radius := range radii {
			if shops, err = s.DB.ShopsOfType(ctx, q, radius, page); err != nil || len(shops) == page.Size {
				break
			}
		}
		return shops, err
	})
}

// OfName returns a page of the shops whose name contains text.
func (s *Shops) OfName(ctx context.Context, text string, number int) ([]model.Shop, error) {
	return cache.Within(ctx, s.Limits.Scans, func(ctx context.Context) ([]model.Shop, error) {
		return s.DB.ShopsByName(ctx, text, model.Page{Number: number, Size: pageSize})
	})
}

// Vouchers returns the vouchers that a shop has on offer.
func (s *Shops) Vouchers(ctx context.Context, shopID uint64) ([]model.Voucher, error) {
	return cache.Within(ctx, s.Limits.Lists, func(ctx context.Context) ([]model.Voucher, error) {
		return s.DB.Vouchers(ctx, shopID)
	})
}
