package repo

import (
	"context"
	"math"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"shopreview/model"
)

// ShopTypes returns every type, in display order.
func (db *DB) ShopTypes(ctx context.Context) ([]model.ShopType, error) {
	return list[model.ShopType](db.lookups(ctx).Table("tb_shop_type").Order("sort, id"))
}

// ShopsOfType returns a page of shops. In a nearby search, they lie within radius metres.
func (db *DB) ShopsOfType(ctx context.Context, q model.ShopQuery, radius float64) ([]model.Shop, error) {
	order, hint := "id", useIndex("tb_shop", "shopreview_by_type")
	if q.Nearby {
		order, hint = "distance, id", useIndex("tb_shop", "shopreview_by_y, shopreview_by_x")
	}
	switch q.SortBy { // Whether it is quicker to start from the order or from the circle depends on the data, so MySQL chooses.
	case "comments":
		order, hint = "comments DESC, id", ""
	case "score":
		order, hint = "score DESC, id", ""
	}
	ids := db.reader.Select(hint+"id").Where("type_id = ?", q.TypeID)
	if q.Nearby {
		ids = within(ids, hint, q.Near, radius)
	}
	return list[model.Shop](pageOf(db.lists(ctx), "tb_shop", ids, order, q.Page))
}

// within keeps the shops in a circle. An index finds the strip of latitude or longitude
// that it lies in, whichever has fewer shops, and the haversine formula does the rest.
func within(shops *gorm.DB, hint string, p model.Point, radius float64) *gorm.DB {
	const earth = 6372797.56 // metres, as in Redis's GEO commands, which the course uses
	cosY := math.Cos(p.Y * math.Pi / 180)
	dy := radius / earth * 180 / math.Pi
	dx := min(dy/cosY*1.01, 360)
	distance := gorm.Expr("? * ASIN(SQRT(POW(SIN(RADIANS(y - ?) / 2), 2) + ? * COS(RADIANS(y)) * POW(SIN(RADIANS(x - ?) / 2), 2)))",
		double(2*earth), double(p.Y), double(cosY), double(p.X))
	return shops.Select(hint+"id, ? AS distance", distance).Where("y BETWEEN ? AND ? AND x BETWEEN ? AND ? AND ? <= ?",
		double(p.Y-dy), double(p.Y+dy), double(p.X-dx), double(p.X+dx), distance, double(radius))
}

// double writes a number with an exponent. MySQL takes one without it for a DECIMAL, and converts it again for every row.
func double(n float64) clause.Expr { return gorm.Expr("(" + strconv.FormatFloat(n, 'e', -1, 64) + ")") }

// TopShopIDs returns the n shops that have sold the most.
func (db *DB) TopShopIDs(ctx context.Context, n int) ([]uint64, error) {
	return list[uint64](db.scans(ctx).Table("tb_shop").Select("id").Order("sold DESC, id").Limit(n))
}
