package handler

import "shopreview/model"

func (s *Server) sendCode(c *call) error {
	return c.done(s.Logins.SendCode(c.ctx, model.Digits(c.gin.Query("phone"))))
}

func (s *Server) login(c *call) error {
	in, err := bind[model.LoginInput](c)
	if err != nil {
		return err
	}
	return c.ok(s.Logins.Login(c.ctx, in))
}

func (s *Server) logout(c *call) error { return c.done(s.Logins.Logout(c.ctx, c.token)) }

func (s *Server) getMe(c *call) error { return c.cached(s.Users.Get(c.ctx, c.userID)) }

func (s *Server) updateMe(c *call) error {
	in, err := bind[model.UserInput](c)
	if err != nil {
		return err
	}
	return c.done(s.Users.Update(c.ctx, c.userID, in))
}

func (s *Server) getUser(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.cached(s.Users.Get(c.ctx, id))
}

func (s *Server) getProfile(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.ok(s.Users.Profile(c.ctx, id))
}
