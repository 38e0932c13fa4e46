// Package test tests the built program over HTTP, as separate processes that a test can kill, pause and cut off.
package test
