package test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"shopreview/internal/config"
	"shopreview/lab"
	"shopreview/test/servers"
	. "shopreview/test/testenv"
)

var screenshots = flag.String("screenshots", "", "a folder to save pictures of the lab page in")

const desktop, phoneWidth = 1200, 375

type page struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T, language string, more ...chromedp.ExecAllocatorOption) page {
	Need(t, "chromium")
	path, _ := exec.LookPath("chromium")
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], more, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("accept-lang", language),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute),
	})
	ctx, timeUp := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); timeUp() })
	p := page{T: t, ctx: ctx}
	p.do(chromedp.EmulateViewport(desktop, 900))
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	Must(p, chromedp.Do(p.ctx, steps...))
}

func (p page) eval(script string) string {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+script+")"))
	Must(p, err)
	return result
}

func (p page) open(url string) {
	p.Helper()
	p.do(chromedp.Navigate(url), chromedp.WaitVisible(chromedp.CSS("#breakdown button")))
}

// clickIfUncovered aims and clicks in one step. chromedp.Click takes several, and a reply can move the button between them.
const clickIfUncovered = `(button => {
	if (!button) return false;
	button.scrollIntoView({ block: "center", behavior: "instant" });
	const box = button.getBoundingClientRect();
	const uncovered = button.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	if (uncovered) button.click();
	return uncovered;
})(document.querySelector(%q))`

// press clicks a button, and waits until its work is done.
func (p page) press(button string) {
	p.Helper()
	Eventually(p, 15*time.Second, button+" can be clicked", func() bool { return p.eval(fmt.Sprintf(clickIfUncovered, button)) == "true" })
	p.idle()
}

func (p page) idle() {
	p.Helper()
	Eventually(p, time.Minute, "the buttons are free", func() bool { return p.eval(`document.querySelector("[aria-disabled=true]")`) == "null" })
}

// paste replaces what a box holds.
func (p page) paste(id, value string) {
	p.Helper()
	p.eval(fmt.Sprintf(`Object.assign(document.getElementById(%q), {value: %q}).dispatchEvent(new Event("input"))`, id, value))
}

func (p page) text(selector string) string {
	p.Helper()
	return p.eval(fmt.Sprintf(`document.querySelector(%q)?.textContent`, selector))
}

// shows waits until an element has the wanted words.
func (p page) shows(selector, want string) {
	p.Helper()
	if !Within(15*time.Second, func() bool { return strings.Contains(p.text(selector), want) }) {
		p.Fatalf("%s shows %q, want %q", selector, p.text(selector), want)
	}
}

// pressUntil allows for a busy machine, on which a burst can be too slow to reach its tier.
func (p page) pressUntil(button, tier string) {
	p.Helper()
	Eventually(p, 30*time.Second, tier+" answers", func() bool {
		p.press(button)
		return p.text(".answered[data-tier="+tier+"]") != "undefined"
	})
}

func (p page) fitsEachWidth(name string) {
	p.Helper()
	for _, width := range []int64{phoneWidth, desktop} {
		p.do(chromedp.EmulateViewport(width, 900))
		Equal(p, fmt.Sprint("scrolls sideways at ", width), p.eval("document.documentElement.scrollWidth > innerWidth"), "false")
		p.save(fmt.Sprint(name, "-", width), chromedp.FullScreenshot(100))
	}
}

func (p page) save(name string, screenshot chromedp.Action[[]byte]) {
	if *screenshots != "" {
		picture, err := chromedp.Run(p.ctx, screenshot)
		Must(p, err)
		Must(p, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
	}
}

func TestLabPageShowsEveryExperimentInBothLanguages(t *testing.T) {
	t.Parallel()
	p := openBrowser(t, "en-US")
	p.open(start(t, config.Stores{}, "ADMIN_TOKEN=").logged(`the lab: (\S+)`))
	p.press("#read")
	for name := range strings.SplitSeq(lab.Names(), ", ") {
		p.press("#" + name + " button")
		if p.text("#"+name+" .skipped") == "undefined" {
			p.shows("#"+name+" .results > .conclusion:last-child", "Conclusion")
			p.shows("#"+name+" .variant.cured", "/")
		}
	}
	p.shows("#update-order figure.broken .step:last-child", "(stale)")
	Equal(t, "update-order shows a latency", strings.Contains(p.text("#update-order"), "p99"), false)
	p.shows("#avalanche figure .axis", "peak: "+p.text("#avalanche .variant .bar:nth-child(2) b")+" ")
	Equal(t, "Chinese on the English page", regexp.MustCompile(`\p{Han}+`).FindString(p.text("#experiments")), "")
	Equal(t, "background", p.eval("getComputedStyle(document.body).backgroundColor"), "rgb(244, 245, 247)")
	p.fitsEachWidth("en")
	p.save("lab", chromedp.Screenshot(chromedp.CSS("#update-order")))

	p.press("#language")
	p.shows("#update-order .conclusion", "强制交错")
	p.shows("#outcome", "店铺 1")
	Equal(t, "English on the Chinese page", regexp.MustCompile(`\b(the|and|queries)\b`).FindString(p.text("body")), "")
	p.fitsEachWidth("zh")
	p.do(chromedp.Reload())
	p.shows("h1", "缓存实验室")
}

func TestLabPageExplainsTheTokenAndAStoppedServer(t *testing.T) {
	t.Parallel()
	p := openBrowser(t, "en-US")
	a := start(t, config.Stores{}, "ADMIN_TOKEN=")
	p.open("http://" + a.Addr + "/")
	p.press("#breakdown button")
	p.shows("#breakdown .failed", "Paste the admin token")
	p.press("#read")
	p.shows(".answered", "Database")

	for _, wrong := range []string{"wrong", "令牌", "é"} {
		p.paste("token", wrong)
		p.press("#delete")
		p.shows("#outcome.failed", "refused")
		p.shows("#token-problem", "refused")
		Equal(t, "the box is marked", p.eval(`document.getElementById("token").ariaInvalid`), "true")
	}
	p.eval(fmt.Sprintf("location.href = %q", a.logged(`the lab: (\S+)`)))
	p.shows("#entry", `"id":1`)
	Equal(t, "the token in the address", p.eval("location.hash"), "")
	Equal(t, "the box is marked", p.eval(`document.getElementById("token").ariaInvalid`), "false")

	// The keyboard alone reads a shop twice, and the focus stays where it was.
	p.do(chromedp.Focus(chromedp.CSS("#shop-id")), chromedp.KeyEvent("\t"), chromedp.KeyEvent("\r"))
	p.shows("#outcome", "Shop 1 is")
	p.idle()
	Equal(t, "the focus", p.eval("document.activeElement.id"), "read")
	p.paste("shop-id", " ２ ")
	p.do(chromedp.Focus(chromedp.CSS("#shop-id")), chromedp.KeyEvent("\r"))
	p.shows("#outcome", "Shop 2 is")
	p.idle()

	a.Kill()
	p.shows("#live.failed", "server does not answer")
	p.shows("#row", "unknown")
	p.press("#breakdown button")
	p.shows("#breakdown .failed", "server does not answer")
	Must(t, a.Restart())
	p.shows("#row", `"id":2`)
}

func TestLabPageFollowsAShopThroughNginx(t *testing.T) {
	t.Parallel()
	Need(t, "nginx")
	p := openBrowser(t, "zh-CN", chromedp.Flag("blink-settings", "preferredColorScheme=0")) // 0 is dark.
	where, redis := realStores(t)
	s := newStack(t, where)
	nginx, err := servers.Nginx(t.TempDir(), Root("deploy/nginx/nginx.conf"), s.a.Addr, s.b.Addr)
	Must(t, err)
	t.Cleanup(nginx.Kill)
	p.open("http://" + nginx.Addr + "/lab#token=" + admin)
	Equal(t, "background", p.eval("getComputedStyle(document.body).backgroundColor"), "rgb(16, 21, 29)")

	for _, button := range []string{"#delete", "#expire"} {
		p.press(button)
		p.shows("#outcome", "什么也没有改变")
	}
	p.press("#read")
	p.shows(".answered", "数据库")
	p.press("#read")
	p.shows(".answered", "Redis")
	p.pressUntil("#read-burst", "local")
	p.pressUntil("#read-absent", "bloom")
	p.shows("#outcome", "被布隆过滤器拦下")
	p.press("#breakdown button")
	p.shows("#breakdown .conclusion", "互斥锁查询")
	p.fitsEachWidth("dark")

	// The view follows changes that are made elsewhere.
	s.byHand("UPDATE tb_shop SET name = 'by hand' WHERE id = 1")
	p.shows("#row", "by hand")
	s.redis.PExpire(t.Context(), "cache:shop:1", time.Millisecond)
	p.shows("#entry", "没有缓存")
	s.b.name(1)
	p.shows("#entry", "by hand")
	p.press("#delete")
	p.shows("#outcome", "已删除")

	p.paste("new-name", "<img src=x>")
	p.press("#rename")
	p.shows("#row", "<img src=x>")
	p.press("#make-hot")
	p.shows("#outcome", "直到你取消为止")
	p.shows("#lifetime", "后逻辑过期")
	p.press("#expire")
	p.shows("#lifetime", "已逻辑过期")
	p.press("#read")
	p.shows("#outcome", "redis-expired")
	p.shows("#lifetime", "后逻辑过期")
	p.press("#cool")
	p.paste("shop-id", "0")
	Eventually(t, 15*time.Second, "the empty value", func() bool { p.press("#read"); return strings.Contains(p.text("#entry"), "空值") })

	redis.Kill()
	p.paste("shop-id", "2")
	p.press("#read")
	p.shows("#outcome:not(.failed)", "店铺 2 是")
	p.shows(".answered", "数据库")
	p.shows("#live.failed", "Redis 不可用")
	p.shows("#entry", "未知")

	s.a.Kill()
	s.b.Kill()
	p.press("#read")
	p.shows("#outcome.failed", "服务没有响应")
}
