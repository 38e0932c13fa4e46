package lab

func flashSale() Experiment {
	title := text{en: "Flash sale", zh: "秒杀"}
	return Experiment{
		name: "flash-sale", lessons: text{en: "flash-sale chapter", zh: "优惠券秒杀"}, title: title, setup: title,
		variants: []variant{{name: title, run: func(t *trial) {
			t.skipped = text{en: "This experiment has not been written yet.", zh: "这个实验还没有编写。"}
		}}},
	}
}
