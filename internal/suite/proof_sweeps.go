package suite

func proofSweeps() []Sweep { return nil }
