package service

import (
	"context"
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Shops is the subject of the course's caching chapter.
type Shops struct {
	*cache.Backend
	Cache     *cache.Cache[model.Shop]
	TypeCache *cache.Cache[[]model.ShopType]
	Bloom     *cache.Bloom

	hotTTL time.Duration
}

func newShops(b *cache.Backend, hotTTL time.Duration) *Shops {
	bloom := cache.NewBloom(b.Limits, b.DB.ShopIDsAfter)
	shops := cache.New(b, cache.Source[model.Shop]{
		Name:    "shop",                // cache:shop:1, rebuilt under a lock: cache/mutex.go
		Load:    b.DB.Shops,            // the one SELECT of a rebuild
		Missing: model.ErrShopNotFound, // remembered as an empty marker: cache/null.go
		Bloom:   bloom,                 // or known without asking anyone: cache/bloom.go
		HotFor:  model.Shop.HotFor,     // a hot shop only expires logically: cache/logical.go
	})
	return &Shops{b, shops, newTypeCache(b), bloom, hotTTL}
}

// Get returns a shop's JSON from the nearest tier that has it (lessons 02, and 06 to 11).
func (s *Shops) Get(ctx context.Context, id uint64) (cache.Answer, error) {
	return s.Cache.Get(ctx, id)
}

// Update changes a shop and deletes its entry, in one transaction (lessons 04 and 05).
func (s *Shops) Update(ctx context.Context, in model.ShopInput) error {
	_, err := s.Cache.Update(ctx, func(tx *repo.Tx) (uint64, error) { return *in.ID, tx.UpdateShop(in) })
	return err
}

// Create adds a shop. That deletes an entry too: the new id may have an empty marker.
func (s *Shops) Create(ctx context.Context, in model.ShopInput) (uint64, error) {
	return s.Cache.Update(ctx, func(tx *repo.Tx) (uint64, error) { return tx.InsertShop(in.Shop()) })
}
