package service

import (
	"context"
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// MakeHot gives shops a logical lifetime, and caches them (lesson 11).
func (s *Shops) MakeHot(ctx context.Context, in model.HotInput) error {
	lifetime := s.hotTTL
	if in.TTLSeconds != nil {
		lifetime = time.Duration(*in.TTLSeconds) * time.Second
	}
	found, err := cache.Within(ctx, s.Limits.Lookups, func(ctx context.Context) (map[uint64]model.Shop, error) {
		return s.DB.Shops(ctx, in.IDs, repo.Plain)
	})
	if err != nil {
		return err
	}
	for _, id := range in.IDs {
		if _, exists := found[id]; !exists {
			return model.UnknownShop("ids", id)
		}
	}
	for _, id := range in.IDs {
		if err := s.setHot(ctx, id, lifetime); err != nil {
			return err
		}
	}
	s.Cache.Fill(ctx, in.IDs...)
	return nil
}

// Cool makes a shop an ordinary one again.
func (s *Shops) Cool(ctx context.Context, id uint64) error { return s.setHot(ctx, id, 0) }

// setHot is a write like any other, since it changes what the shop's entry should be.
func (s *Shops) setHot(ctx context.Context, id uint64, lifetime time.Duration) error {
	_, err := s.Cache.Update(ctx, func(tx *repo.Tx) (uint64, error) { return id, tx.SetHot(id, lifetime) })
	return err
}

// SetHotShops applies HOT_SHOPS at start. With replace, the shops that it named before are no longer hot.
func (s *Shops) SetHotShops(ctx context.Context, ids []uint64, replace bool) error {
	changed, err := s.DB.SetHotFromSetting(ctx, ids, s.hotTTL, replace)
	for _, id := range changed {
		_ = s.Cache.Delete(ctx, id) // if Redis is down, the entry keeps its layout until its next rebuild
	}
	return err
}

// WarmHot caches the hot shops that Redis lacks.
func (s *Shops) WarmHot(ctx context.Context) error {
	if s.Strategy == cache.None {
		return nil
	}
	ids, err := cache.Within(ctx, s.Limits.Lists, s.DB.HotShopIDs)
	if err == nil && s.Cache.WarmUp(ctx, ids) < len(ids) {
		return model.ErrCacheDown
	}
	return err
}

// WarmTop caches the n shops that have sold the most (lesson 08), and returns how many are now cached.
func (s *Shops) WarmTop(ctx context.Context, n int) (int, error) {
	ids, err := cache.Within(ctx, s.Limits.Scans, func(ctx context.Context) ([]uint64, error) {
		return s.DB.TopShopIDs(ctx, n)
	})
	if err != nil {
		return 0, err
	}
	cached := s.Cache.WarmUp(ctx, ids)
	if cached == 0 && len(ids) > 0 && s.Strategy != cache.None {
		return 0, model.ErrCacheDown
	}
	return cached, nil
}
