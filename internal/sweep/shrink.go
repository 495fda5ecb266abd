package sweep

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/spec"
)

// Shrink returns the smallest case that it finds to violate a law in the same way as c does, and that case's
// findings against the law. Against is those of c, and the same way is the kind of the first.
func Shrink[C any](c C, law spec.Law, against spec.Findings, smaller func(C) iter.Seq[C], check func(C) spec.Findings,
) (C, spec.Findings) {
	kind := against[0].Kind
	smallest := gen.Shrink(c, smaller, func(candidate C) bool {
		again := check(candidate).Against(law)
		if !shows(again, kind) {
			return false
		}
		against = again
		return true
	})
	return smallest, against
}

// shows reports whether some findings have a violation of a kind.
func shows(findings spec.Findings, kind spec.Kind) bool {
	return slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Kind == kind && !f.Unsure })
}
