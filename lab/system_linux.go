package lab

import "syscall"

func systemLocale() string { return "" }

// dieWithParent ends a program that we started even if we are killed outright.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
