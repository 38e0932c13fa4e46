// Package e2e tests the built program over HTTP, as separate processes that a test can kill, pause and cut off.
package e2e
