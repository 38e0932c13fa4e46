package test

import (
	"strings"
	"testing"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

func TestTheLiveViewStaysOutOfTheLog(t *testing.T) {
	t.Parallel()
	a := start(t, config.Stores{})
	Equal(t, "the row", a.call(200, "GET", "/admin/cache/shop/7?quiet=true", admin, "").text("data.row.id"), "7")
	a.call(200, "GET", "/admin/cache/shop/8", admin, "")
	a.logged("GET /admin/cache/shop/8")
	Equal(t, "HTTP lines", strings.Count(a.Output(), "GET /admin/cache/shop/"), 1)
	Equal(t, "SQL lines", strings.Count(a.Output(), "hot_seconds"), 1)
}
