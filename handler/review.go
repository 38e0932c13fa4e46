package handler

import "shopreview/model"

func (s *Server) createReview(c *call) error {
	in, err := bind[model.ReviewInput](c)
	if err != nil {
		return err
	}
	return c.ok(s.Reviews.Create(c.ctx, c.userID, in))
}

func (s *Server) getReview(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	review, err := s.Reviews.Get(c.ctx, c.userID, id)
	return c.ok(c.shown(review), err)
}

func (s *Server) hotReviews(c *call) error {
	q := c.query()
	page := q.page()
	if q.err != nil {
		return q.err
	}
	return c.reviews(s.Reviews.Hot(c.ctx, c.userID, page))
}

func (s *Server) myReviews(c *call) error {
	q := c.query()
	page := q.page()
	if q.err != nil {
		return q.err
	}
	return c.reviews(s.Reviews.OfUser(c.ctx, c.userID, c.userID, page))
}

func (s *Server) reviewsOfUser(c *call) error {
	q := c.query()
	id, page := q.id("id"), q.page()
	if q.err != nil {
		return q.err
	}
	return c.reviews(s.Reviews.OfUser(c.ctx, c.userID, id, page))
}

func (s *Server) reviewsOfShop(c *call) error {
	q := c.query()
	id, page := q.id("id"), q.page()
	if q.err != nil {
		return q.err
	}
	return c.reviews(s.Reviews.OfShop(c.ctx, c.userID, id, page))
}

func (c *call) reviews(page []model.Review, err error) error {
	for i, review := range page {
		page[i] = c.shown(review)
	}
	return c.ok(page, err)
}

func (s *Server) toggleLike(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.done(s.Reviews.ToggleLike(c.ctx, c.userID, id))
}

func (s *Server) firstLikers(c *call) error {
	id, err := c.id()
	if err != nil {
		return err
	}
	return c.ok(s.Reviews.FirstLikers(c.ctx, id))
}
