package handler

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"shopreview/model"
)

// uploadTimeout lets 10 MB arrive at less than 1 Mbit/s.
const uploadTimeout = 2 * time.Minute

func (s *Server) pictureRoutes(g Groups) {
	g.Untimed.POST("/upload/blog", readToTheEnd, s.requireLoginInTime, s.uploadPicture)
	g.Untimed.GET("/upload/blog/delete", s.requireLoginInTime, s.deletePicture)
}

// readToTheEnd discards what is left of a refused upload. If we closed the connection
// while a browser was still sending, it would report a network error and never read the refusal.
func readToTheEnd(c *gin.Context) {
	c.Next()
	_, _ = io.Copy(io.Discard, c.Request.Body) // The connection's read deadline ends this.
}

// requireLoginInTime limits the time of the login check, but not of the rest of the request.
func (s *Server) requireLoginInTime(c *gin.Context) {
	untimed := c.Request
	ctx, cancel := context.WithTimeout(untimed.Context(), requestTimeout)
	defer cancel()
	c.Request = untimed.WithContext(ctx)
	s.requireLogin(c)
	c.Request = untimed
}

func (s *Server) uploadPicture(c *gin.Context) {
	_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(uploadTimeout))
	file, err := formFile(c.Request, "file")
	if err != nil {
		fail(c, model.InvalidField("file", "must be a field of a multipart/form-data body, as in curl -F file=@photo.jpg"))
		return
	}
	name, err := s.Pictures.Add(c.Request.Context(), userID(c), file)
	Reply(c, name, err)
}

// formFile returns a field of a form as a stream. Gin's FormFile would first read the whole body, whatever its size.
func formFile(request *http.Request, field string) (io.Reader, error) {
	form, err := request.MultipartReader()
	if err != nil {
		return nil, err
	}
	for {
		if part, err := form.NextPart(); err != nil || part.FormName() == field {
			return part, err
		}
	}
}

// deletePicture is a write, although the course's pages send it as a GET. It therefore has the deadline of a write.
func (s *Server) deletePicture(c *gin.Context) {
	if c.Request.Method == http.MethodHead {
		c.Header("Allow", http.MethodGet)
		c.AbortWithStatus(http.StatusMethodNotAllowed)
		return
	}
	ctx, cancel := context.WithDeadline(c.Request.Context(), received(c).Add(requestTimeout))
	defer cancel()
	done(c, s.Pictures.Delete(ctx, userID(c), strings.TrimPrefix(strings.TrimSpace(c.Query("name")), "/imgs")))
}

// servePicture serves an uploaded picture, if the path names one. Its content never changes, so nginx and browsers may keep it.
func (s *Server) servePicture(c *gin.Context) {
	if name, ok := strings.CutPrefix(c.Request.URL.Path, "/imgs"); ok && model.IsPictureName(name) {
		serveFile(c, s.Pictures.Dir, name, http.Header{
			"Cache-Control":          {"public, max-age=86400, immutable"},
			"X-Content-Type-Options": {"nosniff"},
		})
	}
}
