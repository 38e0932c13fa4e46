package lab

import "time"

const (
	avalancheKeys     = 100
	avalancheLifetime = 6 * time.Second // jitter adds up to a tenth of that
	avalancheRound    = 80 * time.Millisecond
)

func avalanche() Experiment {
	return Experiment{
		Name: "avalanche", Title: "Avalanche: many keys go at once", Lessons: "08",
		Setup: "100 keys are each read every 80 ms. They were cached together for 6 s, or Redis starts empty.",
		variants: []variant{
			{"equal lifetimes", "", equalLifetimes},
			{"jitter", "service/cache/jitter.go", jitteredLifetimes},
			{"cold start", "", func(t *trial) { t.readAll(t.naiveGet) }},
			{"warm-up", "service/cache/warmup.go", warmUp},
		},
	}
}

func avalancheIDs() (ids []uint64) {
	for id := range uint64(avalancheKeys) {
		ids = append(ids, id+1)
	}
	return ids
}

func equalLifetimes(t *trial) {
	expiry := time.Now().Add(avalancheLifetime)
	for _, id := range avalancheIDs() {
		t.set("", row{ID: id, Version: 1}, time.Until(expiry))
	}
	t.readAcross(expiry, t.naiveGet)
}

func jitteredLifetimes(t *trial) {
	c, expiry := t.product(t.source()), time.Now().Add(avalancheLifetime)
	c.TTL = avalancheLifetime
	_, err := c.Fill(t.ctx, avalancheIDs()...)
	t.check(err)
	t.readAcross(expiry, t.through(c))
}

// warmUp counts the warm-up's own queries.
func warmUp(t *trial) {
	c := t.product(t.source())
	_, err := c.WarmUp(t.ctx, avalancheIDs())
	t.check(err)
	t.readAll(t.through(c))
}

func (t *trial) readAcross(expiry time.Time, get lookup) {
	t.sleep(time.Until(expiry) - 300*time.Millisecond)
	t.begin()
	t.readAll(get)
}

func (t *trial) readAll(get lookup) {
	const rounds = 16
	t.traffic(rounds*avalancheKeys, rounds*avalancheRound, func(i int) { t.read(get, uint64(i%avalancheKeys+1)) })
}
