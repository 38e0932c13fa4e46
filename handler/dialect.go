package handler

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/gin-gonic/gin"

	"shopreview/model"
)

// We word replies in two dialects. curl and programs get the plain one, with true statuses and English messages.
// The course's pages get their own, because they read the body only of a 200 and show a review's text as HTML.

// fromPages reports whether a request comes from the course's pages.
//
// They call /api, but the course's own nginx strips that prefix. What is left to go by is that a browser's script
// sent the request. A page that wants the plain dialect, such as the lab's, says so with X-Dialect: plain.
func fromPages(c *gin.Context) bool {
	if strings.HasPrefix(c.Request.URL.Path, "/api/") {
		return true
	}
	header := c.Request.Header
	if header.Get("X-Dialect") == "plain" {
		return false
	}
	if destination := header.Get("Sec-Fetch-Dest"); destination != "" {
		return destination == "empty"
	}
	// Browsers send Sec-Fetch-* only to localhost and over HTTPS, so a phone on the same network sends none.
	accept := header.Get("Accept")
	if header.Get("Referer") != "" {
		return !strings.HasPrefix(accept, "text/") && !strings.HasPrefix(accept, "image/") // These are links, styles and pictures.
	}
	return accept == axiosAccept && strings.HasPrefix(header.Get("User-Agent"), "Mozilla/") // A page can turn Referer off.
}

// axiosAccept is what axios, the HTTP client of the pages, sends in the Accept header.
const axiosAccept = "application/json, text/plain, */*"

// forPages rewords a failure. The pages go to their login page on a 401, and show any other status as 服务器异常.
func forPages(e *model.Error, status int) (int, failure) {
	if status != http.StatusUnauthorized && status < http.StatusInternalServerError {
		status = http.StatusOK
	}
	return status, failure{ErrorMsg: e.Chinese}
}

// replyIfAbsent answers the pages' lookup of a user or a profile that does not exist. They expect a success with no data.
func replyIfAbsent(c *gin.Context, err error) (replied bool) {
	replied = (errors.Is(err, model.ErrUserNotFound) || errors.Is(err, model.ErrNoProfile)) && fromPages(c)
	if replied {
		done(c, nil)
	}
	return replied
}

var (
	lineBreak = regexp.MustCompile(`(?i)<br\s*/?>\r?\n?|\r?\n`)
	markup    = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", "<br>")
)

// inert returns HTML that shows text as it was typed. A <br> stays a line break, because the course's own rows use it.
func inert(text string) string { return markup.Replace(lineBreak.ReplaceAllString(text, "\n")) }

// shown prepares a review for its caller. The pages render the content as HTML everywhere,
// and the title as HTML only in the list of another user's reviews.
func shown(c *gin.Context, review model.Review) model.Review {
	if fromPages(c) {
		review.Content = inert(review.Content)
		if strings.HasSuffix(c.FullPath(), "/blog/of/user") {
			review.Title = inert(review.Title)
		}
	}
	return review
}

// allShown returns a copy, because other requests may share the list.
func allShown(c *gin.Context, reviews []model.Review) []model.Review {
	copies := make([]model.Review, len(reviews))
	for i, review := range reviews {
		copies[i] = shown(c, review)
	}
	return copies
}
