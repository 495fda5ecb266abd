package conformance

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/spec"
)

// A signature is a way to fail. Failures with the same signature are taken for one fault.
type signature struct {
	stream  string
	law     spec.Law
	variant string
	reason  reason
}

// withAnyReason is the signature of the same failure, whatever its text.
func (way signature) withAnyReason() signature {
	way.reason = noReason
	return way
}

// isSlow reports whether each try costs a timeout, or as much.
func (way signature) isSlow() bool {
	return way.law == spec.ConformTimely || way.variant == "oversized line"
}

// subject tells apart the faults of one law.
func (way signature) subject() string {
	if way.variant == "" {
		return way.stream
	}
	return way.stream + ", " + way.variant
}

// signatureOf keeps a finding's kind only where another kind means another cause. A wrong selection,
// for instance, has the wrong count on some inputs and the wrong members on others.
func signatureOf(o outcome, f spec.Finding) signature {
	way := signature{stream: o.Request.stream(), law: f.Law}
	switch {
	case f.Law == spec.ConformNoCrash && f.Kind == "panic":
		way.reason = reasonIn(o, "panic")
	case f.Law == spec.ConformAccepts, f.Law == spec.LayoutAnswers && isRefusedLayout(o):
		way.reason = reasonIn(o, "error")
	}
	switch {
	case f.Law == spec.ConformNoCrash, f.Law == spec.ConformWellFormed:
		way.variant = string(f.Kind)
	case f.Law == spec.CastExactlyOnce && f.Kind != "never":
		way.variant = "repeated delivery"
	}
	return way
}

// class describes a failing request by what shrinking could not take from it. Known failures are
// matched by class, so that one that needs a rank down does not excuse one that needs none.
func (way signature) class(r Request) string {
	if way.stream == afterLastReply {
		return way.subject()
	}
	return strings.Join(append([]string{way.subject()}, r.features()...), ", ")
}

// features lists what a request has that a fault may depend on.
func (r Request) features() (parts []string) {
	if r.Type == "program" {
		return r.programFeatures()
	}
	note := func(feature string, has bool) {
		if has {
			parts = append(parts, feature)
		}
	}
	if r.Tile != nil && r.flaw() == "" {
		note(tilingFamily(r.Tiling), r.Tiling != "")
		note("depth first", r.Order == "dfs")
		note("ranks down", r.Group().Down.Len() > 0)
		note("several dimensions", r.Tile.Dims() > 1)
		note("offset or strides", isSliced(*r.Tile))
		note("ranks past 2^31", highest(*r.Tile) >= 1<<31)
		note("over 32 members", r.size() > 32)
	}
	return parts
}

// hasFeaturesOf reports whether a request has every feature that another has.
func (r Request) hasFeaturesOf(other Request) bool {
	own := r.features()
	return !slices.ContainsFunc(other.features(), func(feature string) bool { return !slices.Contains(own, feature) })
}
