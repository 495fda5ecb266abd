package suite

func programSweeps() []Sweep { return nil }
