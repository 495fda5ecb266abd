package library

import "slices"

// Cases is the default sweep of a driver.
func Cases(d Description, seed uint64, rankCounts ...int) []Case {
	return space{d, d.Functions, rankCounts, d.Views, nil, seed}.cases()
}

// Smaller is the candidates for shrinking a case.
func Smaller(d Description, c Case) []Case { return slices.Collect(d.smaller(c)) }

// Perform leaves memory as a sound library would that combines the ranks in the given order, or else in rank order.
// It rounds after each step.
func Perform(call Call, order func(ranks []int)) (after [][]byte) {
	v := call.Values()
	room := make([]byte, 8)
	for _, m := range call.Memories {
		memory := slices.Clone(m.Bytes)
		for region, block := range m.Blocks() {
			ranks := upTo(block.Want.End)[block.Want.Begin:]
			if order != nil {
				order(ranks)
			}
			for i := range block.Want.Count * v.Type.Lanes {
				index := block.Want.Index*v.Type.Lanes + i
				total := v.input(ranks[0], index)
				for _, rank := range ranks[1:] {
					v.Type.store(room, 0, v.Operator.apply(&v.Type, total, v.input(rank, index)))
					total = v.Type.load(room, 0)
				}
				if v.Operator == Average {
					total = floatScalar(total.float() / float64(v.Ranks))
				}
				v.Type.store(memory, region.place(&block, i, v.Type.Lanes), total)
			}
		}
		after = append(after, memory)
	}
	return after
}
