package test

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"shopreview/internal/config"
	"shopreview/lab"
	. "shopreview/test/testenv"
)

// saleFigures runs the flash-sale experiment, and returns the figures of each variant.
func saleFigures(t *testing.T, binary string, where config.Stores) (variants []map[string]float64) {
	run := exec.CommandContext(t.Context(), binary, "lab", "flash-sale", "--json", "--lang", "en")
	run.Env = append(os.Environ(), settings(t, where)...)
	stdout, err := run.Output()
	Must(t, err)
	var rows []lab.Result
	Must(t, json.Unmarshal(stdout, &rows))
	for _, row := range rows {
		Equal(t, row.Variant+" errors", row.Errors, 0)
		figures := map[string]float64{}
		for _, measured := range row.Figures {
			figures[measured.Name] = measured.Value
		}
		variants = append(variants, figures)
	}
	if len(variants) != 6 {
		t.Fatalf("got %d variants, want 6: %s", len(variants), stdout)
	}
	return variants
}

func TestFlashSaleLabFindsEachFault(t *testing.T) {
	t.Parallel()
	eachStack(t, func(s stack) {
		s.a.buy(200, sampleSale, s.a.buyerTokens(1)[0])
		where := s.where
		if where.MySQLDSN == "" {
			where.DataDir = s.TempDir()
		}
		of := saleFigures(s.T, binary(s.T), where)
		for i, want := range [][3]bool{ // oversold, duplicate, lost
			{true, true, false}, {false, true, false}, {false, true, false}, {false, false, false}, {false, false, true}, {false, false, false},
		} {
			if got := [3]bool{of[i]["oversold"] > 0, of[i]["duplicate orders"] > 0, of[i]["lost orders"] > 0}; got != want || of[i]["orders/s"] <= 0 {
				s.Errorf("variant %d: got %v, want the faults %v", i, of[i], want)
			}
		}
		Equal(s, "ours sells all the stock", of[5]["orders stored"], 200)
		Equal(s, "the user's own sale", s.saleDB().totals(sampleSale), "1 orders by 1 users, 99 left")
		Equal(s, "its stock in Redis", s.redis.Get(s.Context(), "seckill:stock:{1}").Val(), "99")
		Equal(s, "the lab's keys", len(s.redis.Keys(s.Context(), "*lab_*").Val()), 0)
	})
}

func TestFlashSaleLabRunsTheProduct(t *testing.T) {
	t.Parallel()
	where, _ := realStores(t)
	early := mutant(t, "service/seckill/batch.go", "	select {\n", "	select {\n	default:\n		return nil\n")
	Equal(t, "a reply before the COMMIT loses orders", saleFigures(t, early, where)[5]["lost orders"] > 0, true)
}
