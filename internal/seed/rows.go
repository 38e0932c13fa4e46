// Package seed makes up shops, vouchers, users and reviews. The same id always gives the same row.
package seed

import (
	"fmt"
	"math"
	"math/rand/v2"

	"shopreview/model"
	"shopreview/repo"
)

// The position that the course's front end searches from, in Hangzhou.
const centreX, centreY = 120.149993, 30.334229

var kinds = []struct {
	name, icon string
	trades     []string
}{
	{"美食", "ms", []string{"面馆", "小厨", "火锅", "茶餐厅", "烧烤"}},
	{"KTV", "KTV", []string{"量贩KTV", "歌厅"}},
	{"丽人·美发", "lrmf", []string{"造型", "发艺"}},
	{"健身运动", "jsyd", []string{"健身房", "瑜伽馆", "攀岩馆"}},
	{"按摩·足疗", "amzl", []string{"足道", "推拿馆"}},
	{"美容SPA", "spa", []string{"水疗馆", "美肤中心"}},
	{"亲子游乐", "qzyl", []string{"儿童乐园", "绘本馆"}},
	{"酒吧", "jiuba", []string{"精酿酒馆", "清吧"}},
	{"轰趴馆", "hpg", []string{"轰趴别墅", "桌游小院"}},
	{"美睫·美甲", "mjmj", []string{"美甲屋", "美睫工作室"}},
}

var (
	firsts   = []string{"青", "暖", "半", "云", "小", "拾", "晚", "南", "听", "白", "橘", "松"}
	seconds  = []string{"禾", "山", "里", "舟", "巷", "鹿", "桥", "叶", "雨", "灯", "溪", "野"}
	areas    = []string{"河东", "河西", "老街", "新城", "北站", "湖畔"}
	streets  = []string{"柳荫路", "望舟街", "青石巷", "稻香路", "长堤路", "书院街"}
	hours    = []string{"09:00-21:00", "10:00-22:00", "11:30-14:00,17:00-22:00", "14:00-02:00"}
	titles   = []string{"下班路上的小惊喜", "周末带朋友来了一趟", "第三次来，还是满意", "排队半小时，值不值？", "安静又实惠的一家"}
	remarks  = []string{"店里很干净，位置也好找。", "服务很耐心，没有人催单。", "价格比想的低一些。", "周末人多，最好提前预约。", "下次还想再来。"}
	nickEnds = []string{"爱逛街", "在路上", "不加班", "想放假"}
)

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }

// Sample is what an empty database starts with.
func Sample() (rows repo.Rows) {
	const shops, users, reviews = 120, 12, 36
	for i, kind := range kinds {
		rows.Types = append(rows.Types, model.ShopType{ID: uint64(i + 1), Name: &kind.name, Icon: new("/types/" + kind.icon + ".png"), Sort: new(uint32(i + 1))})
	}
	// The shop page prints payValue*10/actualValue unrounded, so these values divide well.
	rows.Vouchers = []model.Voucher{{
		ID: 1, ShopID: 1, Type: model.FlashSale, Title: "100元代金券", SubTitle: new("限量秒杀"), Rules: new("每人限购一张\n不找零"), PayValue: 5000, ActualValue: 10000,
	}}
	rows.Sales = []repo.SampleSale{{VoucherID: 1, Stock: 100, EndTime: "2037-12-31 23:59:59"}}
	for id := uint64(1); id <= shops; id++ {
		rows.Shops = append(rows.Shops, shop(id))
		if id%3 == 1 {
			rows.Vouchers = append(rows.Vouchers, model.Voucher{
				ID: uint64(len(rows.Vouchers) + 1), ShopID: id,
				Title: "60元代金券", SubTitle: new("每天可用"), Rules: new("每单限用一张\n不找零"), PayValue: 4800, ActualValue: 6000,
			})
		}
	}
	ahead := []uint64{1, 2, 3} // Each user follows the next three, so neighbours have follows in common.
	for id := uint64(1); id <= users; id++ {
		rows.Users = append(rows.Users, user(id))
		for _, step := range ahead {
			rows.Follows = append(rows.Follows, repo.SampleFollow{UserID: id, FollowUserID: (id+step-1)%users + 1})
		}
		rows.Profiles = append(rows.Profiles, model.Profile{
			UserID: id, City: new("杭州"), Introduce: new("喜欢找小店"),
			Fans: new(uint32(len(ahead))), Followee: new(uint32(len(ahead))), Credits: new(uint32), Gender: new(uint8), Level: new(uint8),
		})
	}
	for id := uint64(1); id <= reviews; id++ {
		rows.Reviews = append(rows.Reviews, review(id, shops/10, users))
	}
	return rows
}

// shop lies within 3 km of the centre at first. The city grows with the ids, to some 30 km at a million.
func shop(id uint64) model.Shop {
	r := rand.New(rand.NewPCG(id, 1))
	kind := (id - 1) % uint64(len(kinds))
	degrees, angle := (0.025+math.Sqrt(float64(id))/4000)*math.Sqrt(r.Float64()), r.Float64()*2*math.Pi
	area := pick(r, areas)
	return model.Shop{
		ID: id, TypeID: kind + 1, Area: &area,
		Name:    pick(r, firsts) + pick(r, seconds) + pick(r, kinds[kind].trades) + "（" + area + "店）",
		Images:  "/imgs/types/" + kinds[kind].icon + ".png", // the front end has this file
		Address: fmt.Sprintf("%s%d号", pick(r, streets), 1+r.IntN(400)),
		X:       math.Round((centreX+degrees*math.Cos(angle))*1e6) / 1e6,
		Y:       math.Round((centreY+degrees*math.Sin(angle))*1e6) / 1e6,
		Sold:    r.Uint32N(20_000), Comments: r.Uint32N(5_000), Score: 30 + r.Uint32N(21),
		AvgPrice: new(25 + r.Uint64N(275)), OpenHours: new(pick(r, hours)),
	}
}

// user has a phone starting with 10, which no person has and nobody can log in with.
func user(id uint64) model.Account {
	r := rand.New(rand.NewPCG(id, 2))
	return model.Account{ID: id, Phone: fmt.Sprintf("10%09d", id), NickName: pick(r, firsts) + pick(r, seconds) + pick(r, nickEnds)}
}

// review is of one of the first shops, by one of the first users.
func review(id, shops, users uint64) model.Review {
	r := rand.New(rand.NewPCG(id, 3))
	of := shop(1 + r.Uint64N(shops))
	return model.Review{
		ID: id, ShopID: int64(of.ID), UserID: 1 + r.Uint64N(users), Images: of.Images,
		Title: pick(r, titles), Content: pick(r, remarks) + "\n" + pick(r, remarks),
		Liked: new(r.Uint32N(200)), Comments: new(uint32),
	}
}
