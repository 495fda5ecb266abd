package conformance

import (
	"bytes"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A judge holds replies to the laws of one level.
type judge struct {
	hello
	level Level
	// ask puts a further question to the implementation. It returns nil unless the answer obeys the laws.
	ask func(Request) *reader
}

// An outcome is what came of asking once.
type outcome struct {
	request  Request
	line     []byte
	reply    *reader
	stderr   string
	findings spec.Findings
	// unsupported and unasked outcomes are not judged. A request is unasked once the run has stopped.
	unsupported, unasked bool
	// lost says that the process has ended, or that its replies can no longer be matched to requests.
	lost bool
}

// lawsOf lists the laws that the replies of a topic are held to.
func (j judge) lawsOf(t *topic) []spec.Law {
	var laws []spec.Law
	for _, law := range t.laws {
		if j.promises(law) {
			laws = append(laws, law)
		}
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

func (j judge) read(r Request, id int, line []byte) outcome {
	o := outcome{request: r, line: line}
	var err error
	if o.reply, err = parseReply(line); err != nil {
		o.findings, o.lost = spec.Found(spec.ConformWellFormed, "not JSON", "%v", err), true
		return o
	}
	reply := o.reply
	if got := reply.whole(reply.get("id")); reply.err != nil || got != id {
		// The ids are left out, so that the message does not depend on how many requests came before.
		o.findings, o.lost = spec.Found(spec.ConformWellFormed, "wrong id", "the reply has the wrong id, or none"), true
		return o
	}
	o.line = bytes.Replace(line, fmt.Appendf(nil, `"id":%d`, id), []byte(`"id":1`), 1)
	o.line = bytes.Replace(o.line, fmt.Appendf(nil, `"id": %d`, id), []byte(`"id": 1`), 1)
	switch {
	case reply.get("panic").given():
		o.findings = spec.Found(spec.ConformNoCrash, "panic", "it panics: %s", reason(reply.get("panic")))
	case string(reply.object["unsupported"]) == "true":
		o.unsupported = true
	case reply.get("error").given():
		if r.Type == "layout" {
			o.findings = geometry.LayoutRefusal(r.call(), reason(reply.get("error")))
		} else if r.flaw() == "" {
			o.findings = spec.Found(spec.ConformAccepts, "refused",
				"the request is lawful, but is refused: %s", reason(reply.get("error")))
		}
	default:
		if o.findings = topicOf(r.Type).judge(j, r, reply); reply.err != nil {
			o.findings = spec.Found(spec.ConformWellFormed, "bad key", "in the reply, %v", reply.err)
		}
	}
	return o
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
