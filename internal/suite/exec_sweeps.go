package suite

func execSweeps() []Sweep { return nil }
