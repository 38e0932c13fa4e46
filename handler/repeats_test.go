package handler

import (
	"strconv"
	"testing"

	. "shopreview/test/testenv"
)

func TestOnlyARepeatedArgumentIsRemembered(t *testing.T) {
	calls := 0
	text := rememberLast(func(n int) string { calls++; return strconv.Itoa(n) })
	Equal(t, "results", text(0)+text(0)+text(1)+text(1)+text(0), "00110")
	Equal(t, "calls", calls, 3)
}

func TestCallerNeverGetsTheResultOfAnother(t *testing.T) {
	text := rememberLast(strconv.Itoa)
	Together(4, func(caller int) {
		for range 50_000 {
			if got := text(caller); got != strconv.Itoa(caller) {
				t.Errorf("caller %d got %q", caller, got)
				return
			}
		}
	})
}
