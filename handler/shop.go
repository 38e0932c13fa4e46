package handler

import "shopreview/model"

func (s *Server) getShop(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.cached(s.Shops.Get(c.ctx, id))
}

func (s *Server) updateShop(c *call) error {
	in, err := decode[model.ShopInput](c)
	if err != nil {
		return err
	}
	if in.ID == nil {
		return model.ErrShopIDRequired
	}
	if err := validate(in); err != nil {
		return err
	}
	return c.done(s.Shops.Update(c.ctx, in))
}

func (s *Server) createShop(c *call) error {
	in, err := decode[model.ShopInput](c)
	if err != nil {
		return err
	}
	in.ID = nil // the database picks it
	if err := validate(in); err != nil {
		return err
	}
	return c.ok(s.Shops.Create(c.ctx, in))
}

func (s *Server) shopTypes(c *call) error {
	types, err := s.Shops.Types(c.ctx)
	c.letNginxCache(err)
	return c.cached(types, err)
}

func (s *Server) shopsOfType(c *call) error {
	q := c.query()
	search, page := model.ShopQuery{TypeID: q.id("typeId"), SortBy: q.text("sortBy"), Near: q.point()}, q.page()
	q.check(search.SortBy == "" || search.SortBy == "comments" || search.SortBy == "score", "sortBy", "must be comments or score")
	if q.err != nil {
		return q.err
	}
	shops, err := s.Shops.OfType(c.ctx, search, page)
	c.letNginxCache(err)
	return c.ok(shops, err)
}

func (s *Server) shopsOfName(c *call) error {
	q := c.query()
	name, page := q.text("name"), q.page()
	if q.err != nil {
		return q.err
	}
	shops, err := s.Shops.OfName(c.ctx, name, page)
	c.letNginxCache(err)
	return c.ok(shops, err)
}

func (s *Server) vouchers(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.ok(s.Shops.Vouchers(c.ctx, id))
}
