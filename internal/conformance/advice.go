package conformance

import "github.com/tilecheck/tilecheck/spec"

// advice names the key of hello that would explain a failure, for an implementation that means to behave so.
func (h hello) advice(f fault) spec.Findings {
	r := f.Request
	advise := func(text string) spec.Findings { return spec.Found(f.law, "advice", "%s in the reply to hello", text) }
	switch {
	case f.stream == afterLastReply:
	case r.Type == "select" && f.law == spec.TileSelect && r.flaw() != "" && !h.clamp && h.answersAsPython(f.outcome):
		return advise(`if it means to clamp a range as Python does, declare "clamp": true`)
	case r.hasNegative():
		return advise(`if its arguments cannot be negative, declare "unsigned": true`)
	case f.law == spec.ConformAccepts && r.Tile != nil && !nests(*r.Tile):
		return advise(`if it takes only strides that divide one another, declare "strides": "nested"`)
	}
	return nil
}

func (h hello) answersAsPython(o outcome) bool {
	h.clamp = true
	return len(judge{hello: h, level: Contract}.judgeReply(o.Request, o.Reply)) == 0
}
