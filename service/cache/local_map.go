package cache

import (
	"encoding/binary"
	"time"

	"github.com/coocood/freecache"
)

// localMap holds the copies of local.go. When it is full, it drops copies that have not been read lately.
//
// It stores them as bytes in a few large arrays. A Go map would have objects for each copy,
// and the garbage collector would slow every request by visiting them all.
type localMap struct {
	bytes   *freecache.Cache
	created time.Time // A time is stored as its distance from this one, which keeps it on the monotonic clock.
}

func newLocalMap(size int) *localMap {
	return &localMap{bytes: freecache.NewCache(size), created: time.Now()}
}

// set stores three numbers of eight bytes, and then the JSON.
func (m *localMap) set(cache string, id uint64, held localCopy) {
	value := make([]byte, 0, 24+len(held.JSON))
	value = binary.NativeEndian.AppendUint64(value, uint64(held.fetched.Sub(m.created)))
	value = binary.NativeEndian.AppendUint64(value, uint64(held.lease))
	value = binary.NativeEndian.AppendUint64(value, uint64(held.slot))
	// This fails only for a copy that would take more than 1/1024 of the map. Such a row is read from Redis each time.
	_ = m.bytes.Set(localKey(cache, id), append(value, held.JSON...), 0)
}

func (m *localMap) get(cache string, id uint64) (held localCopy, found bool) {
	value, err := m.bytes.Get(localKey(cache, id))
	if err != nil {
		return localCopy{}, false
	}
	return localCopy{
		fetched: m.created.Add(time.Duration(binary.NativeEndian.Uint64(value))),
		lease:   time.Duration(binary.NativeEndian.Uint64(value[8:])),
		slot:    int(binary.NativeEndian.Uint64(value[16:])),
		JSON:    value[24:],
	}, true
}

func localKey(cache string, id uint64) []byte {
	return append(binary.NativeEndian.AppendUint64(make([]byte, 0, 32), id), cache...)
}
