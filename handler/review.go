package handler

import (
	"github.com/gin-gonic/gin"

	"shopreview/model"
	"shopreview/service/cache"
)

func (s *Server) reviewRoutes(g Groups) {
	g.User.POST("/blog", s.createReview)
	g.Public.GET("/blog/:id", s.getReview)
	g.Public.GET("/blog/hot", s.hotReviews)
	g.User.GET("/blog/of/me", s.myReviews)
	g.User.GET("/blog/of/user", s.reviewsOfUser)
	g.Public.GET("/blog/of/shop", s.reviewsOfShop)
	g.User.PUT("/blog/like/:id", s.toggleLike)
	g.User.GET("/blog/likes/:id", s.firstLikers)
}

func (s *Server) createReview(c *gin.Context) {
	if in, ok := bind[model.ReviewInput](c); ok {
		id, err := s.Reviews.Create(c.Request.Context(), userID(c), in)
		Reply(c, id, err)
	}
}

func (s *Server) getReview(c *gin.Context) {
	if id, ok := pathID(c); ok {
		review, err := s.Reviews.Get(c.Request.Context(), userID(c), id)
		c.Header("Vary", "Accept") // A browser must not give the pages the plain reply that its address bar got.
		Reply(c, shown(c, review), err)
	}
}

func (s *Server) hotReviews(c *gin.Context) {
	q := queryOf(c)
	if page := q.page(); q.ok() {
		reviews, err := s.Reviews.Hot(c.Request.Context(), userID(c), page)
		replyReviews(c, reviews, err)
	}
}

func (s *Server) myReviews(c *gin.Context) {
	q := queryOf(c)
	if page := q.page(); q.ok() {
		reviews, err := s.Reviews.OfUser(c.Request.Context(), userID(c), userID(c), page)
		replyReviews(c, reviews, err)
	}
}

func (s *Server) reviewsOfUser(c *gin.Context) {
	q := queryOf(c)
	if id, page := q.id("id"), q.page(); q.ok() {
		reviews, err := s.Reviews.OfUser(c.Request.Context(), userID(c), id, page)
		replyReviews(c, reviews, err)
	}
}

func (s *Server) reviewsOfShop(c *gin.Context) {
	q := queryOf(c)
	if id, page := q.id("id"), q.page(); q.ok() {
		reviews, err := s.Reviews.OfShop(c.Request.Context(), userID(c), id, page)
		replyReviews(c, reviews, err)
	}
}

func replyReviews(c *gin.Context, page cache.List[model.Review], err error) {
	if fromPages(c) {
		page = cache.NewList(allShown(c, page.Rows))
	}
	replyList(c, page, err)
}

func (s *Server) toggleLike(c *gin.Context) {
	if id, ok := pathID(c); ok {
		done(c, s.Reviews.ToggleLike(c.Request.Context(), userID(c), id))
	}
}

func (s *Server) firstLikers(c *gin.Context) {
	if id, ok := pathID(c); ok {
		users, err := s.Reviews.FirstLikers(c.Request.Context(), id)
		Reply(c, users, err)
	}
}
