package suite

func meshSweeps() []Sweep { return nil }
