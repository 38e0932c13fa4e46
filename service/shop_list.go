package service

import (
	"context"

	"shopreview/model"
	"shopreview/service/cache"
)

// Lists have no entry in Redis. Identical queries share one fetch instead: see cache/list.go.

const (
	typePageSize = 5
	pageSize     = 10
	nearbyMetres = 5000
)

// OfType returns a page of one type's shops.
func (s *Shops) OfType(ctx context.Context, q model.ShopQuery, number int) (cache.List[model.Shop], error) {
	q.Page = model.Page{Number: number, Size: typePageSize}
	return s.byType.Get(q, func() (shops []model.Shop, err error) {
		radii := []float64{nearbyMetres}
		if q.Nearby && q.SortBy == "" {
			// A full page from a small circle is the right page, because all other shops are farther away.
			radii = []float64{300, 1200, nearbyMetres}
		}
		for _, radius := range radii {
			if shops, err = s.db.ShopsOfType(ctx, q, radius); err != nil || len(shops) == q.Page.Size {
				break
			}
		}
		return shops, err
	})
}

type nameQuery struct {
	text string
	page model.Page
}

// OfName returns a page of the shops whose name contains text.
func (s *Shops) OfName(ctx context.Context, text string, number int) (cache.List[model.Shop], error) {
	q := nameQuery{text: text, page: model.Page{Number: number, Size: pageSize}}
	return s.byName.Get(q, func() ([]model.Shop, error) {
		skipped, err := s.names.blocksWithout(ctx, q.text) // shop_names.go
		if err != nil {
			return nil, err
		}
		return s.db.ShopsByName(ctx, q.text, skipped, q.page)
	})
}
