package seckill

import (
	"context"
	_ "embed" // for admit.lua
	"errors"
	"fmt"
	"regexp"

	"github.com/redis/go-redis/v9"

	"shopreview/model"
)

const (
	keyTTLSeconds = 24 * 60 * 60 // Nothing renews the keys of a finished sale, so they expire.
	maxWaiting    = 5000         // the most entries that a Stream holds
)

// keys are a sale's keys in Redis. The braces keep them in one Cluster slot, and apart from those of the course's Java project.
type keys struct {
	stock  string // seckill:stock:{7}, the vouchers that are left
	buyers string // seckill:order:{7}, the set of users who have been admitted
	stream string // seckill:stream:{7}, the orders that are admitted but not stored yet
}

const streamKeyFormat = "stream:{%d}"

func keysOf(prefix string, voucherID uint64) keys {
	return keys{
		stock:  prefix + fmt.Sprintf("stock:{%d}", voucherID),
		buyers: prefix + fmt.Sprintf("order:{%d}", voucherID),
		stream: prefix + fmt.Sprintf(streamKeyFormat, voucherID),
	}
}

func (k keys) all() []string { return []string{k.stock, k.buyers, k.stream} }

// entry is an admitted order, and its place in the Stream.
type entry struct {
	streamID string
	order    model.Order
}

var (
	//go:embed admit.lua
	admitSource string
	admitScript = redis.NewScript(admitSource)

	errNotLoaded = errors.New("the sale's keys are not in Redis")

	refusals = map[string]error{
		"busy":           model.ErrOverloaded,
		"not loaded":     errNotLoaded,
		"sold out":       model.ErrSoldOut,
		"already bought": model.ErrAlreadyBought,
	}
)

// admit runs admit.lua. If Redis does not answer, the script may have run all the same, and consumer.go then stores the order.
func (s *sale) admit(ctx context.Context, order model.Order, identity string) (entry, error) {
	reply, err := admitScript.Run(ctx, s.Redis, s.keys.all(), order.ID, order.UserID, identity, maxWaiting, keyTTLSeconds).Text()
	switch {
	case lacksStreams(err):
		return entry{}, model.ErrRedisTooOld
	case err != nil:
		return entry{}, model.ErrAdmissionUnknown.Because(err)
	}
	return entry{streamID: reply, order: order}, refusals[reply]
}

var unknownCommand = regexp.MustCompile(`(?i)unknown (redis )?command`)

func lacksStreams(err error) bool { return err != nil && unknownCommand.MatchString(err.Error()) }
