package traces

import (
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/spec"
)

// sketch is what the figure of one law will show.
type sketch struct {
	// around is the events of the findings that are spelt out, and faults those of the ones that are only counted too.
	around, faults []ledger.Ref
	// silences are the rows for what never happens, which end the figure.
	silences []spec.Moment
}

type sketches map[spec.Law]*sketch

func (s sketches) of(law spec.Law) *sketch {
	if s[law] == nil {
		s[law] = &sketch{}
	}
	return s[law]
}

func (a *audit) figures() map[spec.Law]*spec.Figure {
	figures := map[spec.Law]*spec.Figure{}
	for law, sketch := range a.sketches {
		figure := a.Figure(sketch.around, sketch.faults)
		figure.Sequence = append(figure.Sequence, sketch.silences...)
		figures[law] = figure
	}
	return figures
}
