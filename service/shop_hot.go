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
	if err := s.allExist(ctx, "ids", in.IDs); err != nil {
		return err
	}
	for _, id := range in.IDs {
		if err := s.setHot(ctx, id, lifetime); err != nil {
			return err
		}
	}
	_, err := s.Cache.WarmUp(ctx, in.IDs)
	return err
}

func (s *Shops) allExist(ctx context.Context, field string, ids []uint64) error {
	found, err := cache.Within(ctx, s.Limits.Lookups, func(ctx context.Context) (map[uint64]model.Shop, error) {
		return s.DB.Shops(ctx, ids, repo.Plain)
	})
	for _, id := range ids {
		if _, exists := found[id]; err == nil && !exists {
			return model.UnknownShop(field, id)
		}
	}
	return err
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
	if len(ids) > 0 {
		if err := s.allExist(ctx, "HOT_SHOPS", ids); err != nil {
			s.Log.Warn.Printf("%v", err) // it may be created later
		}
	}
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
	if err != nil {
		return err
	}
	cached, err := s.Cache.WarmUp(ctx, ids)
	if err == nil && cached < len(ids) {
		return model.ErrRowBusy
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
	return s.Cache.WarmUp(ctx, ids)
}
