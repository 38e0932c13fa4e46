//go:build !unix

package hangup

// atEnd leaves the job to net/http on Windows, where the same look at a socket would block.
func atEnd(uintptr) bool { return false }
