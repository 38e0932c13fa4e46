package test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "shopreview/test/testenv"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)`)
	headingLine = regexp.MustCompile(`(?m)^#{1,6} +(.*\S)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pM\p{Nd}_ -]`)
	testName    = regexp.MustCompile(`\bTest[A-Z]\w*`)
)

func TestDocsLinksResolve(t *testing.T) {
	t.Parallel()
	project := os.DirFS(Root("."))
	for _, page := range docPages(t, project) {
		for _, link := range brokenLinks(t, project, page) {
			t.Errorf("%s links to %s, which does not exist", page, link)
		}
	}
}

// go test -run passes when it matches nothing, so a reader would not notice that a test has been renamed.
func TestDocsNameOnlyTestsThatExist(t *testing.T) {
	t.Parallel()
	project := os.DirFS(Root("."))
	var source strings.Builder
	for _, file := range filesEndingIn(t, project, ".", "_test.go") {
		source.WriteString(textOf(t, project, file))
	}
	for _, page := range docPages(t, project) {
		for _, name := range testName.FindAllString(textOf(t, project, page), -1) {
			if !strings.Contains(source.String(), "\nfunc "+name) {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
	}
}

func TestDocsLinkCheckFindsBrokenLinks(t *testing.T) {
	t.Parallel()
	project := fstest.MapFS{
		"main.go":      {},
		"docs/zh/b.md": {Data: []byte("# 1. 随机 TTL：为什么？\r\n## The course's `GET`\n## Again\n## Again\n```sh\n# comment\n```\n")},
		"docs/a.md": {Data: []byte("# Top\n" +
			"[a](#top) [b](../main.go) [c](zh/) [d](https://example.com/x) `[e](code.md)`\n" +
			"[f](zh/b.md#1-随机-ttl为什么) [g](zh/b.md#the-courses-get) [h](zh/b.md#again-1)\n" +
			"[i](#bottom) ![j](gone.png) [`k`](zh/b.md#随机) [l](zh/b.md#comment) [m](../../main.go)\n")},
	}
	Equal(t, "broken links", strings.Join(brokenLinks(t, project, "docs/a.md"), " "),
		"#bottom gone.png zh/b.md#随机 zh/b.md#comment ../../main.go")
}

func docPages(t *testing.T, project fs.FS) []string {
	return append(filesEndingIn(t, project, "docs", ".md"), "README.md", "CHANGELOG.md")
}

func filesEndingIn(t *testing.T, project fs.FS, folder, suffix string) (files []string) {
	Must(t, fs.WalkDir(project, folder, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && file != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if strings.HasSuffix(file, suffix) {
			files = append(files, file)
		}
		return err
	}))
	return files
}

func textOf(t *testing.T, project fs.FS, file string) string {
	text, err := fs.ReadFile(project, file)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

// brokenLinks returns the page's relative links whose file or heading does not exist.
func brokenLinks(t *testing.T, project fs.FS, page string) (broken []string) {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(textOf(t, project, page), ""), "")
	for _, match := range linkTarget.FindAllStringSubmatch(prose, -1) {
		link, err := url.Parse(match[1])
		Must(t, err)
		if link.IsAbs() {
			continue
		}
		file := page
		if link.Path != "" {
			file = path.Join(path.Dir(page), link.Path)
		}
		_, err = fs.Stat(project, file)
		toHeading := link.Fragment != "" && path.Ext(file) == ".md"
		if err != nil || toHeading && !slices.Contains(anchorsOf(textOf(t, project, file)), link.Fragment) {
			broken = append(broken, match[1])
		}
	}
	return broken
}

// anchorsOf names headings as GitHub does: in lower case, without punctuation, with hyphens for spaces, and numbered if they repeat.
func anchorsOf(markdown string) (anchors []string) {
	for _, match := range headingLine.FindAllStringSubmatch(codeBlock.ReplaceAllString(markdown, ""), -1) {
		title := strings.ToLower(linkTarget.ReplaceAllString(match[1], ""))
		base := strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-")
		anchor := base
		for n := 1; slices.Contains(anchors, anchor); n++ {
			anchor = fmt.Sprintf("%s-%d", base, n)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}
