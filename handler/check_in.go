package handler

import "github.com/gin-gonic/gin"

func (s *Server) checkInRoutes(g Groups) {
	g.User.POST("/user/sign", s.checkIn)
	g.User.GET("/user/sign/count", s.checkInStreak)
}

func (s *Server) checkIn(c *gin.Context) { done(c, s.CheckIns.Add(c.Request.Context(), userID(c))) }

func (s *Server) checkInStreak(c *gin.Context) {
	days, err := s.CheckIns.Streak(c.Request.Context(), userID(c))
	Reply(c, days, err)
}
