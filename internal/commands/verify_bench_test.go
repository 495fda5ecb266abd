package commands

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/sweep"
)

// BenchmarkCatalogue shows where the time of a plain verify goes.
func BenchmarkCatalogue(b *testing.B) {
	for _, s := range catalogue.Sweeps() {
		b.Run(string(s.Laws[0])+" "+s.Subject, func(b *testing.B) {
			for b.Loop() {
				sweep.Run(b.Context(), "verify", []sweep.Sweep{s}, sweep.Options{Jobs: 1})
			}
		})
	}
}
