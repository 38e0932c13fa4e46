package handler

import (
	"github.com/gin-gonic/gin"

	"shopreview/model"
)

func (s *Server) shopRoutes(g Groups) {
	g.Public.GET("/shop/:id", s.getShop)
	g.Admin.PUT("/shop", s.updateShop)
	g.Admin.POST("/shop", s.createShop)
	g.Public.GET("/shop/of/type", s.shopsOfType)
	g.Public.GET("/shop/of/name", s.shopsOfName)
	g.Public.GET("/shop-type/list", s.shopTypes)
}

func (s *Server) getShop(c *gin.Context) {
	if id, ok := pathID(c); ok {
		answer, err := s.Shops.Get(c.Request.Context(), id)
		replyCached(c, answer, err)
	}
}

func (s *Server) updateShop(c *gin.Context) {
	requireID := func(in *model.ShopInput) error {
		if in.ID == nil {
			return model.ErrShopIDRequired
		}
		return nil
	}
	if in, ok := bind(c, requireID); ok {
		done(c, s.Shops.Update(c.Request.Context(), in))
	}
}

func (s *Server) createShop(c *gin.Context) {
	ignoreID := func(in *model.ShopInput) error { in.ID = nil; return nil } // The database picks the id.
	if in, ok := bind(c, ignoreID); ok {
		id, err := s.Shops.Create(c.Request.Context(), in)
		Reply(c, id, err)
	}
}

func (s *Server) shopTypes(c *gin.Context) {
	types, err := s.Shops.Types(c.Request.Context())
	if err == nil {
		letNginxCache(c) // No write changes this list.
	}
	replyCached(c, types, err)
}

func (s *Server) shopsOfType(c *gin.Context) {
	q := queryOf(c)
	search, page := model.ShopQuery{TypeID: q.id("typeId"), SortBy: q.text("sortBy")}, q.page()
	search.Near, search.Nearby = q.point()
	q.check(search.SortBy == "" || search.SortBy == "comments" || search.SortBy == "score", "sortBy", "must be comments or score")
	if q.ok() {
		shops, err := s.Shops.OfType(c.Request.Context(), search, page)
		replyList(c, shops, err)
	}
}

func (s *Server) shopsOfName(c *gin.Context) {
	q := queryOf(c)
	if name, page := q.text("name"), q.page(); q.ok() {
		shops, err := s.Shops.OfName(c.Request.Context(), name, page)
		replyList(c, shops, err)
	}
}
