package bitset

import "testing"

func TestFirstAbsentAgreesWithAScan(t *testing.T) {
	set := Set(nil).Reset(200)
	for i := range 200 {
		if i != 3 && i != 64 && i != 191 {
			set.Add(i)
		}
	}
	for begin := range 200 {
		for end := begin; end <= 200; end++ {
			want := begin
			for want < end && set.Has(want) {
				want++
			}
			if got, ok := set.FirstAbsent(begin, end); ok != (want < end) || ok && got != want {
				t.Fatalf("[%d, %d): got %d, %v", begin, end, got, ok)
			}
		}
	}
}
