package invariants

import (
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// TraceLaws lists the laws that [Trace] checks.
func TraceLaws() []spec.Law {
	return traces.Laws()
}

// Trace checks what a trace says happened, which needs no times. The group must be valid.
// It also draws, for each law that is violated, the neighbourhood of the first fault.
func Trace(t model.Trace) (spec.Findings, map[spec.Law]*spec.Figure) {
	return traces.Audit(t)
}
