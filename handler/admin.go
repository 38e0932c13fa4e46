package handler

import "shopreview/model"

func (s *Server) makeHot(c *call) error {
	in, err := bind[model.HotInput](c)
	if err != nil {
		return err
	}
	return c.done(s.Shops.MakeHot(c.ctx, in))
}

func (s *Server) cool(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.done(s.Shops.Cool(c.ctx, id))
}

func (s *Server) warmTop(c *call) error {
	in, err := bind[model.WarmUpInput](c)
	if err != nil {
		return err
	}
	return c.ok(s.Shops.WarmTop(c.ctx, int(in.Top)))
}

func (s *Server) inspectEntry(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.ok(s.Shops.Cache.Inspect(c.ctx, id))
}

func (s *Server) deleteEntry(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.done(s.Shops.Cache.Delete(c.ctx, id))
}

func (s *Server) expireEntry(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.done(s.Shops.Cache.Expire(c.ctx, id))
}

func (s *Server) pendingCode(c *call) error {
	return c.ok(s.Logins.PendingCode(c.ctx, model.Digits(c.gin.Query("phone"))))
}
