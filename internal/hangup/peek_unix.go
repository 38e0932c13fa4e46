//go:build unix

package hangup

import (
	"errors"
	"syscall"
)

// atEnd looks at the next byte of a socket, and leaves it there. It does not wait, because Go's sockets never block.
func atEnd(fd uintptr) bool {
	n, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
	return err == nil && n == 0 || errors.Is(err, syscall.ECONNRESET)
}
