package suite

import "testing"

// BenchmarkCatalogue shows where the time of a plain verify goes.
func BenchmarkCatalogue(b *testing.B) {
	for _, sweep := range Catalogue() {
		b.Run(string(sweep.Laws[0])+" "+sweep.Subject, func(b *testing.B) {
			for b.Loop() {
				Run(b.Context(), "verify", []Sweep{sweep}, Options{Jobs: 1})
			}
		})
	}
}
