package conformance

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A judge holds replies to the laws of one level.
type judge struct {
	hello
	level Level
	// ctx ends the checking of a program.
	ctx context.Context
	// ask puts a further question to the implementation. It returns nil unless the answer obeys the laws.
	ask func(Request) *adapter.Reply
}

// lawsOf lists the laws that the replies of a topic are held to.
func (j judge) lawsOf(t *topic) []spec.Law {
	if t.name == "program" {
		return j.laws()
	}
	var laws []spec.Law
	for _, law := range t.laws {
		if j.promises(law) {
			laws = append(laws, law)
		}
	}
	if t.name == "route" {
		laws = append(laws, j.limits.Laws()...)
	}
	if j.level != Contract && t.name == "route" {
		laws = append(laws, spec.ConformSameTree)
	}
	if j.level == Exact && t.name != "point" {
		laws = append(laws, spec.ConformExact)
	}
	return laws
}

var protocolLaws = []spec.Law{spec.ConformNoCrash, spec.ConformTimely, spec.ConformWellFormed, spec.ConformAccepts}

// checks reports whether a law has anything to say of a request.
func checks(law spec.Law, r Request) bool {
	if r.Type == "program" && law.Family() != "conform" {
		return checksProgram(law, r)
	}
	switch law {
	case spec.TilingFanOut, spec.TilingDepth:
		return r.Tiling != "" && r.Group().Down.Len() == 0 && (tilingFamily(r.Tiling) == "fanout") == (law == spec.TilingFanOut)
	case spec.ConformSameTree, spec.ConformExact:
		return r.Tiling != "" || r.Order == ""
	case spec.ConformAccepts:
		return r.Type != "layout" && r.flaw() == ""
	}
	return law.Family() != "layout" || law == spec.LayoutAnswers || law == geometry.LayoutLaw(r.call().Op)
}

// promises reports whether a law applies to some tiling that was declared.
func (h hello) promises(law spec.Law) bool {
	if law != spec.TilingFanOut && law != spec.TilingDepth {
		return true
	}
	for _, name := range h.tilings {
		if (tilingFamily(name) == "fanout") == (law == spec.TilingFanOut) {
			return true
		}
	}
	return false
}

// judgeReply judges an answer or a refusal.
func (j judge) judgeReply(r Request, reply *adapter.Reply) spec.Findings {
	why, refused := reply.Refusal()
	if j.clamp && r.Type == "select" && (!refused || !r.hasNegative()) {
		r = clamped(r)
	}
	switch {
	case refused && r.Type == "layout":
		return geometry.LayoutRefusal(r.call(), why)
	case refused && r.flaw() == "" && !j.cannotHoldAnswer(r):
		return spec.Found(spec.ConformAccepts, "refused", "the request is lawful, but is refused: %s", why)
	case refused:
		return nil
	}
	findings := topicOf(r.Type).judge(j, r, reply)
	if reply.Err != nil {
		return spec.Found(spec.ConformWellFormed, "bad key", "in the reply, %v", reply.Err)
	}
	return findings
}

// isExcusedRefusal reports whether a lawful request was refused, and rightly so given what was declared.
// Such a reply is evidence for no law.
func (j judge) isExcusedRefusal(o outcome) bool {
	return o.Answered() && o.Reply.Get("error").Given() && j.cannotHoldAnswer(o.Request)
}

// firstDifference compares a list with the model's.
func firstDifference[T comparable](item string, got, want []T) spec.Findings {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return spec.Found(spec.ConformExact, "differs", "%s %d is %v, where the model has %v", item, i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return spec.Found(spec.ConformExact, "differs", "it has %s, where the model has %d",
			words.Count(len(got), item), len(want))
	}
	return nil
}
