package handler

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"shopreview/model"
	"shopreview/service/cache"
)

// The headers that tell the outer tiers, a browser and nginx, what they may keep (lesson 08).

// cacheStatus says which tier gave an answer, as RFC 9211 has it.
var cacheStatus = [...][]string{
	cache.FromBloom:    {"shopreview; hit; detail=bloom"},
	cache.FromLocal:    {"shopreview; hit; detail=local"},
	cache.FromRedis:    {"shopreview; hit; detail=redis"},
	cache.FromExpired:  {"shopreview; hit; detail=redis-expired"},
	cache.FromRebuild:  {"shopreview; fwd=miss; stored; detail=database"},
	cache.FromDatabase: {"shopreview; fwd=miss; detail=database"},
}

var (
	alwaysRevalidate  = []string{"no-cache"}
	beforeData, after = []byte(`{"success":true,"data":`), []byte(`}`)
)

// cached replies with an entry's bytes as they are. A browser may keep them,
// but has to ask every time whether they are still current, so it is never stale.
func (c *call) cached(answer cache.Answer, err error) error {
	if failure, _ := errors.AsType[*model.Error](err); err != nil && (failure == nil || failure.Kind != model.NotFound) {
		return err
	}
	header := c.gin.Writer.Header()
	header["Cache-Status"], c.tier = cacheStatus[answer.Tier], answer.Tier.String()
	if err != nil {
		return err
	}
	etag := `"` + strconv.FormatUint(xxhash.Sum64(answer.JSON), 36) + `"`
	header["Etag"], header["Cache-Control"] = []string{etag}, alwaysRevalidate
	if held := c.gin.GetHeader("If-None-Match"); held == "*" || strings.Contains(held, etag) {
		c.gin.Status(http.StatusNotModified)
		return nil
	}
	c.write(http.StatusOK, beforeData, answer.JSON, after)
	return nil
}

// letNginxCache lets nginx keep a list for a moment. It keeps nothing that lacks this header,
// so never a failure, although under /api a failure has status 200.
func (c *call) letNginxCache(err error) {
	if err == nil && c.token == "" {
		c.gin.Header("X-Accel-Expires", "1")
	}
}
