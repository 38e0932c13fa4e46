package handler

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/gin-gonic/gin"

	"shopreview/service/cache"
)

// This file has the headers that tell the outer cache tiers, a browser and nginx, what they may keep (lesson 08).

// cacheStatus says which tier gave an answer, in the format of RFC 9211.
var cacheStatus = [...][]string{
	cache.FromBloom:    {"shopreview; hit; detail=bloom"},
	cache.FromLocal:    {"shopreview; hit; detail=local"},
	cache.FromRedis:    {"shopreview; hit; detail=redis"},
	cache.FromExpired:  {"shopreview; hit; detail=redis-expired"},
	cache.FromRebuild:  {"shopreview; fwd=miss; stored; detail=database"},
	cache.FromDatabase: {"shopreview; fwd=miss; detail=database"},
}

var alwaysRevalidate = []string{"no-cache"}

// replyCached sends an entry's bytes as they are. A browser may keep them, but it has to ask
// each time whether they are still current, so it never shows a stale row.
func replyCached(c *gin.Context, answer cache.Answer, err error) {
	header := c.Writer.Header()
	if answer.Tier != cache.NoAnswer {
		header["Cache-Status"] = cacheStatus[answer.Tier]
	}
	if err != nil {
		fail(c, err)
		return
	}
	etag := `"` + string(strconv.AppendUint(make([]byte, 0, 16), xxhash.Sum64(answer.JSON), 16)) + `"`
	header["Etag"] = []string{etag}
	if header["Cache-Control"] == nil { // A logged-in reply is already marked no-store.
		header["Cache-Control"] = alwaysRevalidate
	}
	if held := c.GetHeader("If-None-Match"); held == "*" || strings.Contains(held, etag) {
		c.Status(http.StatusNotModified)
		return
	}
	replyEncoded(c, answer.JSON, nil)
}

// letNginxCache lets nginx keep a reply for a second. nginx keeps nothing that lacks this header.
func letNginxCache(c *gin.Context) {
	if bearerToken(c) == "" {
		c.Header("X-Accel-Expires", "1")
	}
}

// tierOf names the tier that answered a request, for the log.
func tierOf(c *gin.Context) string {
	for tier, status := range cacheStatus {
		if status != nil && status[0] == c.Writer.Header().Get("Cache-Status") {
			return cache.Tier(tier).String()
		}
	}
	return ""
}
