package test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"shopreview/internal/config"
	. "shopreview/test/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder to save pictures of the lab page in")

type page struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) page {
	Need(t, "chromium")
	path, _ := exec.LookPath("chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	ctx, timeUp := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); timeUp() })
	return page{t, ctx}
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	Must(p, chromedp.Do(p.ctx, steps...))
}

// press clicks a button, and waits until its work is done.
func (p page) press(button string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(button)))
	Eventually(p, time.Minute, button+" is done", func() bool { return p.eval(`document.querySelector("button:disabled")`) == "null" })
}

func (p page) eval(script string) string {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+script+")"))
	Must(p, err)
	return result
}

func (p page) shows(selector, want string) {
	p.Helper()
	if got := p.eval(`document.querySelector("` + selector + `")?.textContent`); !strings.Contains(got, want) {
		p.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func TestLabPage(t *testing.T) {
	p := openBrowser(t)
	a := start(t, config.Stores{}, "ADMIN_TOKEN=")
	p.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate("http://"+a.Addr+"/"))
	p.press("#breakdown button")
	p.shows("#breakdown .failed", "admin token")
	p.press("#read")
	p.shows(".answered", "Database")

	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(a.logged(`the lab: (\S+)`)))
	Equal(t, "the token in the address", p.eval("location.hash"), "")
	p.do(chromedp.SetValue(chromedp.CSS("#new-name"), "<img src=x>"))
	p.press("#rename")
	p.shows("#entry", "no entry")
	p.shows("#row", "<img src=x>")
	p.press("#make-hot")
	p.shows("#lifetime", "expires logically")
	p.press("#expire")
	p.press("#read")
	p.shows("#outcome", "redis-expired")
	p.press("#cool")
	p.press("#delete")
	p.shows("#entry", "no entry")
	p.do(chromedp.SetValue(chromedp.CSS("#shop-id"), "0"))
	p.press("#read")
	p.shows("#entry", "empty marker")
	p.do(chromedp.SetValue(chromedp.CSS("#shop-id"), "2"), chromedp.SetValue(chromedp.CSS("#new-name"), "改过名的小店"))
	p.press("#read")
	time.Sleep(50 * time.Millisecond)
	p.press("#read")
	p.shows(".answered", "Redis")
	p.shows("#lifetime", "Expires in")

	for name, panels := range map[string]string{
		"update-order": "5", "write-patterns": "3", "penetration": "6", "breakdown": "3", "double-check": "2", "avalanche": "4", "outage": "2",
	} {
		p.press("#" + name + " button")
		p.shows("#"+name+" .variant.cured", "service/cache/")
		Equal(t, name+" panels", p.eval(`document.querySelectorAll("#`+name+` figure").length`), panels)
	}
	p.shows("#update-order figure.broken .step:last-child", "stale")

	for name, width := range map[string]int64{"desktop": 1200, "phone": 375} {
		p.do(chromedp.EmulateViewport(width, 900))
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		Must(t, err)
		Equal(t, name+" scrolls sideways", p.eval("document.documentElement.scrollWidth > innerWidth"), "false")
		if *screenshots != "" {
			Must(t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
		}
	}
}
