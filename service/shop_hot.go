package service

import (
	"context"
	"time"

	"shopreview/model"
	"shopreview/repo"
	"shopreview/service/cache"
)

// MakeHot gives shops a logical TTL, and caches them (lesson 11).
func (s *Shops) MakeHot(ctx context.Context, in model.HotInput) error {
	ttl := s.hotTTL
	if in.TTLSeconds != nil {
		ttl = time.Duration(*in.TTLSeconds) * time.Second
	}
	var ids []uint64
	for _, id := range in.IDs {
		ids = append(ids, uint64(id))
	}
	if err := s.allExist(ctx, "ids", ids); err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.setHot(ctx, id, ttl); err != nil {
			return err
		}
	}
	_, err := s.Cache.WarmUp(ctx, ids)
	return err
}

func (s *Shops) allExist(ctx context.Context, field string, ids []uint64) error {
	found, err := s.db.Shops(ctx, ids, model.PlainRead)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, exists := found[id]; !exists {
			return model.UnknownShop(field, id)
		}
	}
	return nil
}

// MakeOrdinary takes a shop's logical TTL away.
func (s *Shops) MakeOrdinary(ctx context.Context, id uint64) error { return s.setHot(ctx, id, 0) }

// setHot is a write like any other, because it changes what the shop's entry should be.
func (s *Shops) setHot(ctx context.Context, id uint64, ttl time.Duration) error {
	_, err := s.Cache.Update(ctx, s.db.ShopWriter(id), func(tx *repo.Tx) (uint64, error) { return id, tx.SetHot(id, ttl) })
	return err
}

// SetHotShops applies HOT_SHOPS at start. With replace, the shops that it named before are no longer hot.
func (s *Shops) SetHotShops(ctx context.Context, ids []uint64, replace bool) error {
	if len(ids) > 0 {
		if err := s.allExist(ctx, "HOT_SHOPS", ids); err != nil {
			s.log.Warn.Printf("%v", err) // The shop may be created later.
		}
	}
	changed, err := s.db.SetHotFromSetting(ctx, ids, s.hotTTL, replace)
	for _, id := range changed {
		_, _ = s.Cache.Delete(ctx, id) // If Redis is down, the entry keeps its layout until its next rebuild.
	}
	return err
}

// WarmHot caches the hot shops that Redis lacks.
func (s *Shops) WarmHot(ctx context.Context) error {
	if s.Cache.Strategy == cache.None {
		return nil
	}
	ids, err := s.db.HotShopIDs(ctx)
	if err != nil {
		return err
	}
	cached, err := s.Cache.WarmUp(ctx, ids)
	if err == nil && cached < len(ids) {
		return model.ErrRowBusy
	}
	return err
}

// WarmTop caches the n shops that have sold the most (lesson 08), and returns how many of them are now cached.
func (s *Shops) WarmTop(ctx context.Context, n int) (int, error) {
	ids, err := s.db.TopShopIDs(ctx, n)
	if err != nil {
		return 0, err
	}
	return s.Cache.WarmUp(ctx, ids)
}

// Inspect returns a shop's entry beside its row. With quiet, its query stays out of the SQL log.
func (s *Shops) Inspect(ctx context.Context, id uint64, quiet bool) (cache.Inspection[model.Shop], error) {
	if quiet {
		ctx = repo.Quiet(ctx)
	}
	return s.Cache.Inspect(ctx, id)
}
