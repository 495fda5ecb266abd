package suite

import (
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// ScheduleFigure pictures the neighbourhood of a schedule's faults.
func ScheduleFigure(model.Schedule, spec.Findings) *spec.Figure { return nil }
