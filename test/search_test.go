package test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"

	"shopreview/repo"
	. "shopreview/test/testenv"
)

func TestSearchSkipsOnlyBlocksWithoutAMatch(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		const block = repo.BlockSize
		ids := []int{block - 1, block, 2*block - 1, 2 * block, 4*block + 7, 5 * block, 6*block + 1}
		names := []string{"甲乙丙丁", "Quiz Wax", "丁丙乙甲", "🍜 50%_j", "戊己 庚", "wax quiz", "辛壬癸"}
		for i, id := range ids {
			s.byHand(fmt.Sprintf("INSERT INTO tb_shop (id, name, type_id, images, address, x, y, sold, comments, score) "+
				"VALUES (%d, '%s', 1, '', '', 120, 30, 0, 0, 0)", id, names[i]))
		}
		s.byHand(fmt.Sprint("DELETE FROM tb_shop WHERE id < ", ids[0]))
		check := func(text string) {
			want := []int{}
			for i, name := range names {
				if strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(text))) {
					want = append(want, ids[i])
				}
			}
			found := s.b.get("/shop/of/name?name=" + url.QueryEscape(text)).get("data.#.id").Array()
			Equal(s, "found by "+text, fmt.Sprint(found), fmt.Sprint(want))
		}
		Eventually(s, 15*time.Second, "a search scans only the first block and the last", func() bool {
			check("无")
			time.Sleep(50 * time.Millisecond) // Faster searches would use up the log's budget.
			return strings.Contains(s.b.Output(), fmt.Sprintf("((id BETWEEN 0 AND %d) OR (id BETWEEN %d AND", block-1, 6*block))
		})

		random := rand.New(rand.NewPCG(1, 1))
		for range 100 {
			name := []rune(strings.ToUpper(names[random.IntN(len(names))]))
			from := random.IntN(len(name))
			check(string(name[from : from+1+random.IntN(len(name)-from)]))
		}
		for round, i := range []int{0, 1, 2, 2, 4, 6} {
			old := names[i]
			names[i] = fmt.Sprint("新名", round)
			s.a.rename(ids[i], names[i])
			check(names[i])
			check(old)
		}
		ids, names = append(ids, int(s.a.call(200, "POST", "/shop", admin, newShop).get("data").Int())), append(names, "新店")
		check("新店")
	})
}
