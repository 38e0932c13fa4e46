package handler

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
	"time"
)

// Under load, one reply after another has the same Date header, and often the same failure. Each is put together once.

// dateHeader is the Date header of a Unix time. Left to itself, net/http formats one for every reply.
var dateHeader = rememberLast(func(second int64) []string {
	return []string{time.Unix(second, 0).UTC().Format(http.TimeFormat)}
})

var encodeFailure = rememberLast(func(body failure) []byte {
	encoded, _ := json.Marshal(body) // Strings always encode.
	return encoded
})

// rememberLast returns a function that calls compute only if its argument differs from the last one.
// Callers share the result, so they must not change it.
func rememberLast[A comparable, R any](compute func(A) R) func(A) R {
	type call struct {
		argument A
		result   R
	}
	var latest atomic.Pointer[call]
	return func(argument A) R {
		last := latest.Load()
		if last == nil || last.argument != argument {
			last = &call{argument: argument, result: compute(argument)}
			latest.Store(last)
		}
		return last.result
	}
}
