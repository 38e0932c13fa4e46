package lab

import "syscall"

// systemLocale asks Windows, which does not set LANG.
func systemLocale() string {
	const primaryLanguage, chinese = 0x3ff, 0x04
	id, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("GetUserDefaultUILanguage").Call()
	if id&primaryLanguage == chinese {
		return "zh"
	}
	return ""
}

func dieWithParent() *syscall.SysProcAttr { return nil }
