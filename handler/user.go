package handler

import (
	"github.com/gin-gonic/gin"

	"shopreview/model"
)

func (s *Server) userRoutes(g Groups) {
	g.Public.POST("/user/code", s.sendCode)
	g.Public.POST("/user/login", s.login)
	g.User.POST("/user/logout", s.logout)
	g.User.GET("/user/me", s.getMe)
	g.User.PUT("/user/me", s.updateMe)
	g.User.GET("/user/:id", s.getUser)
	g.User.GET("/user/info/:id", s.getProfile)
}

func (s *Server) sendCode(c *gin.Context) {
	done(c, s.Logins.SendCode(c.Request.Context(), model.Digits(c.Query("phone"))))
}

func (s *Server) login(c *gin.Context) {
	if in, ok := bind[model.LoginInput](c); ok {
		token, err := s.Logins.Login(c.Request.Context(), in)
		c.Writer.Header()["Cache-Control"] = noStore
		Reply(c, token, err)
	}
}

func (s *Server) logout(c *gin.Context) { done(c, s.Sessions.End(c.Request.Context(), bearerToken(c))) }

func (s *Server) getMe(c *gin.Context) {
	answer, err := s.Users.Get(c.Request.Context(), userID(c))
	replyCached(c, answer, err)
}

func (s *Server) updateMe(c *gin.Context) {
	if in, ok := bind[model.UserInput](c); ok {
		done(c, s.Users.Update(c.Request.Context(), userID(c), in))
	}
}

func (s *Server) getUser(c *gin.Context) {
	if id, ok := pathID(c); ok {
		if answer, err := s.Users.Get(c.Request.Context(), id); !replyIfAbsent(c, err) {
			replyCached(c, answer, err)
		}
	}
}

func (s *Server) getProfile(c *gin.Context) {
	if id, ok := pathID(c); ok {
		if profile, err := s.Users.Profile(c.Request.Context(), id); !replyIfAbsent(c, err) {
			Reply(c, profile, err)
		}
	}
}
