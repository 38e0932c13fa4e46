package lab

import "time"

func breakdown() Experiment {
	return Experiment{
		Name: "breakdown", Title: "Breakdown: a hot key expires", Lessons: "09–11",
		Setup: "A row is changed by hand, and its entry expires under 200 requests. Its query takes 200 ms. " +
			"The mutex makes them wait; logical expiry gives them the old row.",
		variants: []variant{
			{"pass-through", "", func(t *trial) { t.stampede(t.naiveGet, t.del) }},
			{"mutex", "service/cache/mutex.go", func(t *trial) { t.stampedeOnProduct(0) }},
			{"logical expiry", "service/cache/logical.go", func(t *trial) { t.stampedeOnProduct(time.Minute) }},
		},
	}
}

func (t *trial) stampedeOnProduct(hotFor time.Duration) {
	source := t.source()
	source.HotFor = func(row) time.Duration { return hotFor }
	t.stampede(t.replicas(source), func() { _, err := t.product(source).Expire(t.ctx, 1); t.check(err) })
}

func (t *trial) stampede(get lookup, expire func()) {
	_, err := get(1)
	t.check(err)
	t.commit("by hand")
	expire()
	t.queryTime = 200 * time.Millisecond
	t.begin()
	t.traffic(200, 400*time.Millisecond, func(int) { t.read(get, 1) })
}
