package handler

import (
	"crypto/subtle"
	"strings"

	"github.com/gin-gonic/gin"

	"shopreview/model"
)

const userIDKey = "userID"

var noStore = []string{"no-store"}

// bearerToken returns the token in the authorization header. The course sends it bare, and other clients send it after "Bearer".
func bearerToken(c *gin.Context) string {
	header := c.Request.Header["Authorization"]
	if len(header) == 0 {
		return ""
	}
	c.Writer.Header()["Cache-Control"] = noStore // No cache may keep a reply that is meant for one caller.
	if scheme, token, found := strings.Cut(header[0], " "); found && strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return strings.TrimSpace(header[0])
}

// userID returns the id of the logged-in caller, or 0.
func userID(c *gin.Context) uint64 { return c.GetUint64(userIDKey) }

// renewSession is for public routes. As in the course, any request that has a token renews its session.
// The request goes on even if the token has expired or Redis is down.
func (s *Server) renewSession(c *gin.Context) {
	if token := bearerToken(c); token != "" && !s.isAdmin(token) {
		id, _ := s.Sessions.Renew(c.Request.Context(), token)
		c.Set(userIDKey, id)
	}
}

func (s *Server) requireLogin(c *gin.Context) {
	token := bearerToken(c)
	if token == "" || s.isAdmin(token) {
		fail(c, model.ErrLoginRequired)
		return
	}
	id, err := s.Sessions.Authenticate(c.Request.Context(), token)
	if err != nil {
		fail(c, err)
		return
	}
	c.Set(userIDKey, id)
}

func (s *Server) requireAdmin(c *gin.Context) {
	if !s.isAdmin(bearerToken(c)) {
		fail(c, model.ErrAdminRequired)
	}
}

func (s *Server) isAdmin(token string) bool {
	return subtle.ConstantTimeCompare([]byte(token), []byte(s.AdminToken)) == 1
}
