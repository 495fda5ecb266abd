package suite

func exploreSweeps() []Sweep { return nil }
