package service

import (
	"context"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// newTypeCache holds the whole list as one entry, cache:shop-type:list (lesson 03).
// No request changes a type, so the entry is refreshed only when its TTL runs out.
func newTypeCache(db *repo.DB, caches *cache.Group) *cache.Cache[[]model.ShopType] {
	return cache.New(caches, cache.Source[[]model.ShopType]{
		Name: "shop-type",
		List: true,
		Load: func(ctx context.Context, _ []uint64, _ model.ReadMode) (map[uint64][]model.ShopType, error) {
			types, err := db.ShopTypes(ctx)
			return map[uint64][]model.ShopType{0: types}, err
		},
	})
}

// Types returns the JSON of every type, in display order.
func (s *Shops) Types(ctx context.Context) (cache.Answer, error) { return s.types.Get(ctx, 0) }
