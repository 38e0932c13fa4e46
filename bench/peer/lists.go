package main

import (
	"net/http"

	"github.com/gin-gonic/gin"
	"gorm.io/gorm"

	"shopreview/model"
)

// courseLists are the course's lists: one plain query for a page of shops, and a query for each review's author.
func courseLists(router *gin.Engine, db *gorm.DB) {
	router.GET("/shop/of/type", func(c *gin.Context) {
		var shops []model.Shop
		err := db.Table("tb_shop").Where("type_id = ?", c.Query("typeId")).Order("id").Limit(5).Find(&shops).Error
		reply(c, shops, err)
	})
	hot := func(c *gin.Context) {
		var reviews []model.Review
		err := db.Table("tb_blog").Order("liked DESC, id").Limit(10).Find(&reviews).Error
		for i := 0; i < len(reviews) && err == nil; i++ {
			var author model.User
			err = db.Table("tb_user").Where("id = ?", reviews[i].UserID).Take(&author).Error
			reviews[i].Name, reviews[i].Icon = author.NickName, author.Icon
		}
		reply(c, reviews, err)
	}
	router.GET("/blog/hot", hot)
	router.GET("/api/blog/hot", hot)
}

func reply[T any](c *gin.Context, data T, err error) {
	if err != nil {
		c.JSON(http.StatusInternalServerError, envelope{ErrorMsg: err.Error()})
		return
	}
	c.JSON(http.StatusOK, struct {
		Success bool `json:"success"`
		Data    T    `json:"data"`
	}{true, data})
}
