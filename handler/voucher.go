package handler

import "github.com/gin-gonic/gin"

func (s *Server) voucherRoutes(g Groups) {
	g.Public.GET("/voucher/list/:id", s.vouchersOfShop)
}

func (s *Server) vouchersOfShop(c *gin.Context) {
	if id, ok := pathID(c); ok {
		vouchers, err := s.Vouchers.OfShop(c.Request.Context(), id)
		replyList(c, vouchers, err)
	}
}
