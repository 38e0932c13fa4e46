package logging_test

import (
	"strings"
	"testing"
	"time"

	"shopreview/internal/logging"
	. "shopreview/test/testenv"
)

func TestFloodIsCountedAndTheLogGoesOn(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	log, began := logging.New(&out), time.Now()
	for i := range 500 { // These take 5 ms, in which the budget gains no line.
		log.Warn.Print(began.Add(time.Duration(i)*10*time.Microsecond), func() string { return "flood" })
	}
	log.Warn.Print(began.Add(time.Second), func() string { return "later" })
	log.Flush()
	Equal(t, "lines of the flood", strings.Count(out.String(), "flood"), 50)
	Equal(t, "the last line", out.String()[strings.LastIndex(out.String(), "WARN"):], "WARN  later  [450 more skipped under load]\n")
}
