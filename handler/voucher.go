package handler

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"shopreview/model"
	"shopreview/service"
)

func (s *Server) voucherRoutes(g Groups) {
	g.Public.GET("/voucher/list/:id", s.vouchersOfShop)
	g.Admin.POST("/voucher", s.createVoucher(model.OrdinaryVoucher))
	g.Admin.POST("/voucher/seckill", s.createVoucher(model.FlashSale))
	g.User.POST("/voucher-order/seckill/:id", s.buyVoucher)
	g.User.GET("/voucher-order/of/me", s.myOrders)
	g.AdminJob.POST("/admin/tokens", s.makeTokens)
}

func (s *Server) vouchersOfShop(c *gin.Context) {
	if id, ok := pathID(c); ok {
		vouchers, err := s.Vouchers.OfShop(c.Request.Context(), id)
		replyList(c, vouchers, err)
	}
}

func (s *Server) createVoucher(voucherType uint8) gin.HandlerFunc {
	return func(c *gin.Context) {
		if in, ok := bind[model.VoucherInput](c); ok {
			id, err := s.Vouchers.Create(c.Request.Context(), voucherType, in)
			Reply(c, id, err)
		}
	}
}

func (s *Server) buyVoucher(c *gin.Context) {
	if id, ok := pathID(c); ok {
		orderID, err := s.Vouchers.Buy(c.Request.Context(), id, userID(c))
		Reply(c, strconv.FormatUint(orderID, 10), err) // JavaScript would round a number this large.
	}
}

func (s *Server) myOrders(c *gin.Context) {
	q := queryOf(c)
	if page := q.page(); q.ok() {
		orders, err := s.Vouchers.OrdersOf(c.Request.Context(), userID(c), page)
		Reply(c, orders, err)
	}
}

// makeTokens replies with a token on each line, which is what JMeter's CSV Data Set Config reads.
func (s *Server) makeTokens(c *gin.Context) {
	q := queryOf(c)
	count, _ := strconv.Atoi(q.number("count"))
	q.check(1 <= count && count <= service.MaxTokens, "count", "must be a number from 1 to "+strconv.Itoa(service.MaxTokens))
	if !q.ok() {
		return
	}
	tokens, err := s.MakeTokens(c.Request.Context(), count)
	if err != nil {
		fail(c, err)
		return
	}
	c.Data(http.StatusOK, "text/plain; charset=utf-8", []byte(strings.Join(tokens, "\n")+"\n"))
}
