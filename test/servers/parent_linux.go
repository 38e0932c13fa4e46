package servers

import "syscall"

// dieWithParent leaves no server behind when a test binary is killed.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
