package suite

func layoutSweeps() []Sweep { return nil }
