package handler

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"

	. "shopreview/test/testenv"
)

func TestLatestDeadlineHolds(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	Must(t, err)
	defer client.Close()
	conn, err := skippingListener{listener}.Accept()
	Must(t, err)
	defer conn.Close()

	const steps = 200
	_, err = client.Write(make([]byte, steps))
	Must(t, err)
	timesOut := func(_ int, err error) bool { return errors.Is(err, os.ErrDeadlineExceeded) }
	random, deadlines := rand.New(rand.NewPCG(1, 2)), []time.Time{{}, time.Unix(1, 0), time.Now().Add(time.Hour)}
	var read, write time.Time
	for step := range steps {
		switch deadline := deadlines[random.IntN(3)]; random.IntN(3) {
		case 0:
			read, err = deadline, conn.SetReadDeadline(deadline)
		case 1:
			write, err = deadline, conn.SetWriteDeadline(deadline)
		default:
			read, write, err = deadline, deadline, conn.SetDeadline(deadline)
		}
		Must(t, err)
		Equal(t, fmt.Sprint("the read times out at step ", step), timesOut(conn.Read([]byte{0})), read.Unix() == 1)
		Equal(t, fmt.Sprint("the write times out at step ", step), timesOut(conn.Write([]byte{0})), write.Unix() == 1)
	}
}
