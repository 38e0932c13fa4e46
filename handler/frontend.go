package handler

import (
	"net/http"
	"regexp"
	"strings"

	"shopreview/model"
)

// dialect is how a mount words its replies.
type dialect int

const (
	plain    dialect = iota
	frontEnd         // the course's pages, under /api
)

var chinese = map[string]string{
	"shop_not_found":   "店铺不存在！",
	"review_not_found": "笔记不存在！",
	"code_not_found":   "该手机号没有待用的验证码",
	"shop_id_required": "店铺id不能为空",
	"invalid_phone":    "手机号格式错误！",
	"wrong_code":       "验证码错误",
	"code_too_soon":    "验证码发送太频繁，请一分钟后再试",
	"login_required":   "请先登录",
	"admin_required":   "需要管理员令牌：即 ADMIN_TOKEN，未设置时见服务启动日志",
	"body_too_large":   "请求内容不能超过 64 KB",
	"search_cut_off":   "搜索超时，请换个关键词",
}

// forFrontEnd rewords a failure. The front end reads the body only of a 200, and opens its login page on a 401.
func forFrontEnd(e *model.Error, status int) (int, envelope) {
	if e == model.ErrUserNotFound || e == model.ErrNoProfile {
		return http.StatusOK, envelope{Success: true}
	}
	message, known := chinese[e.Code]
	switch {
	case known:
	case e.Field != "":
		message = "参数 " + e.Field + " 有误"
	default:
		message = "服务繁忙，请稍后再试"
	}
	if status != http.StatusUnauthorized && status < http.StatusInternalServerError {
		status = http.StatusOK
	}
	return status, envelope{ErrorMsg: message}
}

var (
	lineBreak = regexp.MustCompile(`(?i)<br\s*/?>\r?\n?|\r?\n`)
	markup    = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", "<br>")
)

// shown makes the markup in a review inert, since the front end renders its title and content as HTML.
func (c *call) shown(review model.Review) model.Review {
	if c.dialect == frontEnd {
		review.Title = markup.Replace(lineBreak.ReplaceAllString(review.Title, "\n"))
		review.Content = markup.Replace(lineBreak.ReplaceAllString(review.Content, "\n"))
	}
	return review
}
