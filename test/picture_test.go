package test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shopreview/internal/config"
	"shopreview/model"
	. "shopreview/test/testenv"
)

const (
	pngStart = "\x89PNG\r\n\x1a\n"
	formType = "multipart/form-data; boundary=edge"
)

// pictureForm lies about the file's name and type, which must not matter.
func pictureForm(content string) string {
	return "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"../a.html\"\r\nContent-Type: text/html\r\n\r\n" + content + "\r\n--edge--\r\n"
}

func (a app) upload(token, content string) reply {
	return a.send("POST", "/upload/blog", token, pictureForm(content), "Content-Type", formType)
}

func TestPictures(t *testing.T) {
	t.Parallel()
	Each(t, func(t *testing.T, where config.Stores) {
		dir := t.TempDir()
		s := newStack(t, where, "UPLOAD_DIR="+dir)
		me, other := s.a.login(phone), s.a.login("13800000002")
		var urls []string
		for kind, content := range map[string]string{"png": pngStart, "jpeg": "\xff\xd8\xff\xe0", "gif": "GIF89a", "webp": "RIFF\x00\x00\x00\x00WEBPVP8 "} {
			urls = append(urls, "/imgs"+s.a.upload(me, content).text("data"))
			r := s.b.send("GET", urls[len(urls)-1], "", "")
			Equal(s, kind, r.body+r.header.Get("Content-Type")+r.header.Get("X-Content-Type-Options"), content+"image/"+kind+"nosniff")
		}
		for _, content := range []string{"", "<svg onload='x()'/>", "<html>"} {
			Equal(s, content, s.a.upload(me, content).text("code"), "not_a_picture")
		}
		s.a.call(400, "POST", "/upload/blog", me, "{}")
		Equal(s, "cut off", s.a.send("POST", "/upload/blog", me, pictureForm(pngStart + strings.Repeat("x", 9000))[:8000], "Content-Type", formType).status, 400)

		remove := func(status int, token, url string) string {
			return s.b.call(status, "GET", "/upload/blog/delete?name="+url, token, "").text("code")
		}
		for _, name := range []string{"", "/imgs/../shopreview.db", urls[0] + "/..", "/imgs/blogs"} {
			remove(400, me, name)
		}
		Equal(s, "another user's", remove(404, other, urls[0]), "picture_not_found")
		Equal(s, "HEAD", s.a.send("HEAD", "/upload/blog/delete?name="+urls[0], me, "").status, 405)
		remove(200, me, urls[0])
		Equal(s, "a deleted picture", s.a.send("GET", urls[0], "", "").status, 404)
		s.a.call(404, "POST", "/blog", me, `{"shopId":1,"title":"t","content":"c","images":"`+urls[0]+`"}`)
		s.a.publish(me, "t", urls[1]+","+urls[1])
		s.a.publish(other, "t", urls[1]+","+urls[2])
		Equal(s, "in use", remove(409, me, urls[1])+remove(409, me, urls[2]), "picture_in_usepicture_in_use")

		s.byHand(fmt.Sprintf("INSERT INTO shopreview_picture (name, user_id, bytes) VALUES ('old', 14, %d)", model.PictureBytesPerUser))
		const rounds = 15
		for range rounds {
			s.byHand(fmt.Sprintf("UPDATE shopreview_picture SET bytes = bytes - %d WHERE name = 'old'", len(pngStart)))
			codes := make([]string, 2)
			Together(len(codes), func(i int) { codes[i] = s.either(i).upload(other, pngStart).text("code") })
			Equal(s, "two uploads, and room for one", codes[0]+codes[1], "picture_quota")
		}
		files, _ := filepath.Glob(filepath.Join(dir, "blogs/*/*/*"))
		Equal(s, "files", len(files), 3+rounds)
	})
}

func TestLargePictures(t *testing.T) {
	t.Parallel()
	pages := t.TempDir()
	Must(t, os.MkdirAll(filepath.Join(pages, "imgs/blogs"), 0o700))
	for _, name := range []string{"index.html", "imgs/blogs/own.jpg"} {
		Must(t, os.WriteFile(filepath.Join(pages, name), []byte("own"), 0o600))
	}
	a := start(t, config.Stores{}, "WEB_DIR="+pages)
	me, largest := a.login(phone), pngStart+strings.Repeat("x", model.MaxPictureBytes-len(pngStart))
	url := "/imgs" + a.upload(me, largest).text("data")
	Equal(t, "one byte more", a.upload(me, largest+"x").text("code"), "picture_too_large")

	// A browser sends the whole file before it reads the reply.
	for token, status := range map[string]int{me: 413, "expired": 401} {
		conn, err := net.Dial("tcp", a.Addr)
		Must(t, err)
		request, err := http.NewRequest("POST", "http://"+a.Addr+"/upload/blog", strings.NewReader(pictureForm(strings.Repeat(largest, 3))))
		Must(t, err)
		request.Header = http.Header{"Authorization": {token}, "Content-Type": {formType}}
		Must(t, request.Write(conn))
		response, err := http.ReadResponse(bufio.NewReader(conn), request)
		Must(t, err)
		Equal(t, "the refusal", response.StatusCode, status)
		Must(t, response.Body.Close())
		Must(t, conn.Close())
	}

	a.Kill()
	Must(t, a.Restart())
	Equal(t, "after a restart", a.send("GET", url, "", "").body == largest, true)
	Equal(t, "a picture of the pages", a.send("GET", "/imgs/blogs/own.jpg", "", "").body, "own")
}
