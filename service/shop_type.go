package service

import (
	"context"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// newTypeCache holds the whole list as one entry, cache:shop-type:list (lesson 03).
// No request changes a type, so the entry's lifetime is all the updating it needs.
func newTypeCache(b *cache.Backend) *cache.Cache[[]model.ShopType] {
	return cache.New(b, cache.Source[[]model.ShopType]{
		Name: "shop-type",
		List: true,
		Load: func(ctx context.Context, _ []uint64, _ repo.ReadMode) (map[uint64][]model.ShopType, error) {
			types, err := b.DB.ShopTypes(ctx)
			return map[uint64][]model.ShopType{0: types}, err
		},
	})
}

// Types returns the JSON of every type, in display order.
func (s *Shops) Types(ctx context.Context) (cache.Answer, error) { return s.TypeCache.Get(ctx, 0) }
