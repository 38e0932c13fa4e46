//go:build unix

package servers

import "syscall"

// Pause returns when the program has stopped running. After the signal alone, some of its threads may go on for a while.
func (p *Process) Pause() {
	p.Signal(syscall.SIGSTOP)
	_, _ = syscall.Wait4(p.PID(), nil, syscall.WUNTRACED, nil) // It may have exited.
}

// Resume undoes Pause.
func (p *Process) Resume() { p.Signal(syscall.SIGCONT) }
