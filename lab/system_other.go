//go:build !linux && !windows

package lab

import "syscall"

func systemLocale() string { return "" }

func dieWithParent() *syscall.SysProcAttr { return nil }
