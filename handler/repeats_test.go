package handler

import (
	"strconv"
	"sync"
	"testing"
)

func TestOnlyARepeatedArgumentIsRemembered(t *testing.T) {
	calls := 0
	text := rememberLast(func(n int) string { calls++; return strconv.Itoa(n) })
	if got := text(0) + text(0) + text(1) + text(1) + text(0); got != "00110" || calls != 3 {
		t.Errorf("got %q after %d calls, want 00110 after 3", got, calls)
	}
}

func TestCallerNeverGetsTheResultOfAnother(t *testing.T) {
	text := rememberLast(strconv.Itoa)
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			for range 50_000 {
				if got := text(caller); got != strconv.Itoa(caller) {
					t.Errorf("caller %d got %q", caller, got)
					return
				}
			}
		})
	}
	callers.Wait()
}
