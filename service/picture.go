package service

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"shopreview/model"
	"shopreview/repo"
)

// recordTimeout is the time that the database has to record a picture, counted from the end of its upload.
const recordTimeout = 1500 * time.Millisecond

// extensions are the formats that we accept. SVG is not one of them, because it can hold a script.
var extensions = map[string]string{"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp"}

var errUploadCutOff = model.InvalidField("file", "did not arrive in full")

// Pictures are files in a folder that all servers share. The database says who uploaded each of them.
type Pictures struct {
	Dir string
	db  *repo.DB
}

// Add stores a picture under a random name, which it returns. The format is judged by the first bytes of the content.
func (p *Pictures) Add(ctx context.Context, userID uint64, upload io.Reader) (name string, err error) {
	content := bufio.NewReader(upload)
	head, err := content.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", errUploadCutOff
	}
	extension, accepted := extensions[http.DetectContentType(head)]
	if !accepted {
		return "", model.ErrNotAPicture
	}
	random := strings.ToLower(rand.Text()[:26])
	name = fmt.Sprintf("/blogs/%c/%c/%s%s", random[0], random[1], random, extension) // Two levels keep each folder small.

	size, err := writePicture(filepath.Join(p.Dir, name), content)
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		err = fmt.Errorf("cannot store a picture: UPLOAD_DIR must be a folder that we can write to (%w)", err)
	}
	if err == nil {
		err = p.record(ctx, model.Picture{Name: name, UserID: userID, Bytes: size})
	}
	if err != nil {
		_ = os.Remove(filepath.Join(p.Dir, name)) // The file may not have been created.
		return "", err
	}
	return name, nil
}

// writePicture makes a file that everyone may read, because a learner's nginx may serve it as another user.
func writePicture(path string, content io.Reader) (size int64, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return 0, err
	}
	size, err = io.Copy(file, io.LimitReader(content, model.MaxPictureBytes+1))
	if _, onDisk := errors.AsType[*fs.PathError](err); err != nil && !onDisk {
		err = errUploadCutOff
	} else if size > model.MaxPictureBytes {
		err = model.ErrPictureTooLarge
	}
	return size, errors.Join(err, file.Close())
}

func (p *Pictures) record(ctx context.Context, picture model.Picture) error {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	return p.db.PictureWriter(picture.UserID).Transaction(ctx, func(tx *repo.Tx) error { return tx.InsertPicture(picture) })
}

// Delete deletes one of a user's pictures, unless a review uses it.
func (p *Pictures) Delete(ctx context.Context, userID uint64, name string) error {
	if !model.IsPictureName(name) {
		return model.ErrBadPictureName
	}
	err := p.db.PictureWriter(userID).Transaction(ctx, func(tx *repo.Tx) error { return tx.DeletePicture(userID, name) })
	if err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(p.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
