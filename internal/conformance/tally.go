package conformance

import (
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// A tally is what came of the requests of one type.
type tally struct {
	// cases counts the replies that each law was held to.
	cases    map[spec.Law]int64
	broken   map[spec.Law]bool
	failures map[signature]int64
	// lawful counts the lawful requests that were judged. Without one, right refusals prove nothing.
	lawful, unsupported int64
	// doubt says why a law that nothing broke may still not hold.
	doubt string
}

func newTally() *tally {
	return &tally{cases: map[spec.Law]int64{}, broken: map[spec.Law]bool{}, failures: map[signature]int64{}}
}

// tallies holds a tally for each type of request.
type tallies map[string]*tally

func (all tallies) of(name string) *tally {
	if all[name] == nil {
		all[name] = newTally()
	}
	return all[name]
}

// add counts an outcome under the laws of the protocol, and under those of its type.
func (t *tally) add(o outcome, laws []spec.Law) {
	if o.Unsupported {
		t.unsupported++
	}
	if o.Unasked || o.Unsupported {
		return
	}
	if o.Request.flaw() == "" && !isRefusedLayout(o) {
		t.lawful++
	}
	for _, f := range o.Findings {
		if f.Unsure {
			t.doubt = f.Message
			continue
		}
		for _, law := range append([]spec.Law{f.Law}, f.Breaks...) {
			t.broken[law] = true
		}
	}
	for _, law := range slices.Concat(protocolLaws, laws) {
		if reaches(o.Findings, law) && checks(law, o.Request) {
			t.cases[law]++
		}
	}
}

// isRefusedLayout is true of a refusal that may be right, since an operation on layouts need not have an answer.
func isRefusedLayout(o outcome) bool {
	return o.Request.Type == "layout" && o.Reply != nil && o.Reply.Get("error").Given()
}

// reaches reports whether a reply with some findings was held to a law. The families of laws are judged in
// turn, and a reply that fails one does not reach the next.
func reaches(findings spec.Findings, law spec.Law) bool {
	if len(findings) == 0 || slices.Contains(protocolLaws, law) || len(findings.Against(law)) > 0 {
		return true
	}
	return law.Family() == findings[0].Law.Family() && law.Family() != "conform"
}
