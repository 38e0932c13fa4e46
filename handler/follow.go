package handler

import (
	"math"
	"strconv"

	"github.com/gin-gonic/gin"

	"shopreview/model"
)

func (s *Server) followRoutes(g Groups) {
	g.User.PUT("/follow/:id/:follow", s.setFollow)
	g.User.GET("/follow/or/not/:id", s.isFollowing)
	g.User.GET("/follow/common/:id", s.commonFollows)
	g.User.GET("/blog/of/follow", s.feed)
}

func (s *Server) setFollow(c *gin.Context) {
	follow, err := strconv.ParseBool(c.Param("follow"))
	if err != nil {
		fail(c, model.InvalidField("follow", "must be true or false"))
	} else if id, ok := pathID(c); ok {
		done(c, s.Follows.Set(c.Request.Context(), userID(c), id, follow))
	}
}

func (s *Server) isFollowing(c *gin.Context) {
	if id, ok := pathID(c); ok {
		following, err := s.Follows.IsFollowing(c.Request.Context(), userID(c), id)
		Reply(c, following, err)
	}
}

func (s *Server) commonFollows(c *gin.Context) {
	if id, ok := pathID(c); ok {
		users, err := s.Follows.Common(c.Request.Context(), userID(c), id)
		Reply(c, users, err)
	}
}

// feed does not need the offset that the pages send: see model.Feed.
func (s *Server) feed(c *gin.Context) {
	q, lastID := queryOf(c), uint64(math.MaxInt64)
	if q.text("lastId") != "" {
		lastID = q.id("lastId")
	}
	if !q.ok() {
		return
	}
	feed, err := s.Reviews.Feed(c.Request.Context(), userID(c), lastID)
	if len(feed.List) == 0 {
		done(c, err) // A reply without data tells the pages that the feed has ended.
		return
	}
	feed.List = allShown(c, feed.List)
	Reply(c, feed, err)
}
