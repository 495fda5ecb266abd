package conformance

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A tally is what came of the requests of one type.
type tally struct {
	// cases counts the replies that each law was held to.
	cases    map[spec.Law]int64
	broken   map[spec.Law]*breach
	failures map[signature]int64
	// lawful counts the lawful requests that were judged. Without one, right refusals prove nothing.
	lawful, unsupported int64
	// doubts says why a law that nothing broke may still not hold.
	doubts map[spec.Law]string
	// leftOut says which requests were not made because the process was lost too often.
	leftOut string
	// excusedRefusals counts the refusals of requests whose answer is a tile that the implementation does not take.
	excusedRefusals int64
	// judgedRanks holds the sizes of the programs of each stream, and failingRanks of those that fail in each way.
	judgedRanks  map[string]*model.RankSet
	failingRanks map[signature]*model.RankSet
}

// A breach is the first case that broke a law, and the signatures of all that did.
type breach struct {
	request Request
	unit    int
	ways    []signature
}

// addBreaks notes each law that an outcome breaks, even in passing.
func (t *tally) addBreaks(o outcome, ways []signature, unit int) {
	for _, f := range o.Findings {
		if f.Unsure {
			continue
		}
		for _, law := range append([]spec.Law{f.Law}, f.Breaks...) {
			if t.broken[law] == nil {
				t.broken[law] = &breach{request: o.Request, unit: unit}
			}
			for _, way := range ways {
				if !slices.Contains(t.broken[law].ways, way) {
					t.broken[law].ways = append(t.broken[law].ways, way)
				}
			}
		}
	}
}

func newTally() *tally {
	return &tally{
		cases: map[spec.Law]int64{}, broken: map[spec.Law]*breach{}, failures: map[signature]int64{},
		doubts:      map[spec.Law]string{},
		judgedRanks: map[string]*model.RankSet{}, failingRanks: map[signature]*model.RankSet{},
	}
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
	for _, law := range slices.Concat(protocolLaws, laws) {
		if reaches(o.Findings, law) && checks(law, o.Request) {
			t.cases[law]++
		}
		for _, f := range o.Findings {
			// The checker of programs names each law that it leaves open. Any other doubt covers the whole reply.
			if f.Unsure && (o.Request.Type != "program" || f.Law == law || slices.Contains(f.Breaks, law)) {
				t.doubts[law] = f.Message
			}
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
