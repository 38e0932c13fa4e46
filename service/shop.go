package service

import (
	"context"
	"time"

	"shopreview/internal/logging"
	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// Shops is the subject of the course's caching chapter.
type Shops struct {
	Cache *cache.Cache[model.Shop]

	db     *repo.DB
	bloom  *cache.Bloom
	types  *cache.Cache[[]model.ShopType]
	byType *cache.Lists[model.ShopQuery, model.Shop]
	byName *cache.Lists[nameQuery, model.Shop]
	names  *nameFilters
	hotTTL time.Duration
	log    *logging.Log
}

func newShops(db *repo.DB, caches *cache.Group, hotTTL time.Duration, log *logging.Log) *Shops {
	bloom := cache.NewBloom(caches, db.ShopsFrom)
	return &Shops{
		Cache: cache.New(caches, cache.Source[model.Shop]{
			Name:     "shop",                // The entry is cache:shop:1, and it is rebuilt under a lock: cache/mutex.go.
			Load:     db.Shops,              // This is the one SELECT of a rebuild.
			NotFound: model.ErrShopNotFound, // It is remembered as an empty value: cache/null.go.
			Bloom:    bloom,                 // Or it is known without asking anyone: cache/bloom.go.
			HotFor:   model.Shop.HotFor,     // A hot shop expires only logically: cache/logical.go.
		}),
		db: db, bloom: bloom, names: newNameFilters(db), types: newTypeCache(db, caches), hotTTL: hotTTL, log: log,
		byType: cache.NewLists[model.ShopQuery, model.Shop](caches),
		byName: cache.NewLists[nameQuery, model.Shop](caches),
	}
}

// Get returns a shop's JSON from the nearest tier that has it (lessons 02, and 06 to 11).
func (s *Shops) Get(ctx context.Context, id uint64) (cache.Answer, error) {
	return s.Cache.Get(ctx, id)
}

// Update changes a shop and deletes its entry, in one transaction (lessons 04 and 05).
func (s *Shops) Update(ctx context.Context, in model.ShopInput) error {
	id := uint64(*in.ID)
	_, err := s.Cache.Update(ctx, s.db.ShopWriter(id), func(tx *repo.Tx) (uint64, error) {
		return id, tx.UpdateShop(in)
	})
	return err
}

// Create adds a shop. That deletes an entry too, because the new id may have an empty value in Redis.
func (s *Shops) Create(ctx context.Context, in model.ShopInput) (uint64, error) {
	return s.Cache.Update(ctx, s.db.ShopWriter(repo.NewRow), func(tx *repo.Tx) (uint64, error) {
		return tx.InsertShop(in.Shop())
	})
}
