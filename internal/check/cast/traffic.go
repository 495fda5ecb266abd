package cast

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Traffic checks what was seen on the wire during one collective. Unlike a schedule, traffic does
// not claim to be a tree: correct algorithms that move data in pieces are not trees. So a tree
// holds, a rank that no path connects to the root is a violation, and anything else is unsure.
// Both need the tallies of the calls, if there are any, to bear the messages out.
// The laws are [CastLaws] of the op, with the steps as a set.
func Traffic(t model.Traffic) spec.Findings {
	if t.Unrecorded.Len() > 0 {
		return cannotTell(t.Op, "missing", "there is no record of what rank %s sent",
			words.Clip(t.Unrecorded.String(), 60))
	}
	all := model.Schedule{Group: model.Group{Members: t.Members}, Op: t.Op, Entries: []model.Rank{t.Root}}
	tree := all
	for _, flow := range t.Flows {
		all.Steps = append(all.Steps, flow.Step)
		if !flow.Application {
			tree.Steps = append(tree.Steps, flow.Step)
		}
	}
	findings := unconnected(all, voiceOf(t.Op).reachable)
	if t.Op == model.AllReduce {
		all.Op = model.Reduce
		findings = append(findings, unconnected(all, spec.CastReachable)...)
		tree.Steps = outwardHalf(tree)
	}
	doubt, otherRoot := callDoubt(t)
	switch {
	case len(findings) > 0 && otherRoot:
		findings[0].Message += "; " + doubt
		return findings
	case len(findings) > 0 && doubt == "":
		return findings
	case len(findings) > 0 || otherRoot:
		return cannotTell(t.Op, "unrecorded", "%s", doubt)
	}
	const pieces = "; totals cannot show whether an algorithm that moves data in pieces is right"
	if findings := contract(tree, AsSet); len(findings) > 0 {
		return cannotTell(t.Op, "not-a-tree", "the library's messages are not a tree from rank %d%s", t.Root, pieces)
	}
	own := slices.DeleteFunc(slices.Clone(t.Flows), func(flow model.Flow) bool { return flow.Application })
	for _, flow := range own {
		switch {
		case flow.Messages != 1:
			return cannotTell(t.Op, "repeated", "%v carried %d messages%s", flow.Step, flow.Messages, pieces)
		case flow.Bytes == 0:
			return cannotTell(t.Op, "empty", "%v carried no data", flow.Step)
		case flow.Bytes != own[0].Bytes && t.Op != model.Scatter && t.Op != model.Gather:
			return cannotTell(t.Op, "uneven", "%v carried %d bytes but %v carried %d%s",
				own[0].Step, own[0].Bytes, flow.Step, flow.Bytes, pieces)
		}
	}
	if doubt != "" {
		return cannotTell(t.Op, "unrecorded", "%s", doubt)
	}
	return nil
}

func cannotTell(op model.Op, kind spec.Kind, format string, args ...any) spec.Findings {
	v := voiceOf(op)
	findings := spec.Found(v.once, kind, format, args...)
	findings[0].Unsure = true
	if (kind == "missing" || kind == "unrecorded") && v.once != v.reachable {
		findings[0].Breaks = []spec.Law{v.reachable}
	}
	return findings
}

func unconnected(s model.Schedule, law spec.Law) spec.Findings {
	g, root := newGraph(s), s.Entries[0]
	missing := s.Members.Len() - 1 - g.flood(g.node(root)).count
	if missing == 0 {
		return nil
	}
	var cut sample[model.Rank]
	for rank := range s.Live() {
		if len(cut.first) < min(missing, 4) && !g.marked[g.node(rank)] {
			cut.add(rank)
		}
	}
	ranks := words.Count(missing, "rank") + " (" + words.List(cut.first, missing) + ")"
	finding := spec.Finding{Law: law, Kind: "unreached", Ranks: cut.first,
		Message: fmt.Sprintf("no chain of messages leads from the root, rank %d, to %s", root, ranks)}
	if s.Op.Inward() {
		finding.Message = fmt.Sprintf("no chain of messages leads from %s to the root, rank %d", ranks, root)
	}
	if law == spec.CastReachable {
		finding.Breaks = []spec.Law{spec.CastExactlyOnce}
	}
	return spec.Findings{finding}
}

// outwardHalf returns the steps that lead away from the root, if the steps are a tree used once in
// each direction, and otherwise none.
func outwardHalf(s model.Schedule) []model.Step {
	peers, present := map[model.Rank][]model.Rank{}, map[model.Step]bool{}
	for _, step := range s.Steps {
		peers[step.From], present[step] = append(peers[step.From], step.To), true
	}
	var half []model.Step
	seen := map[model.Rank]bool{s.Entries[0]: true}
	for queue := []model.Rank{s.Entries[0]}; len(queue) > 0; queue = queue[1:] {
		for _, peer := range peers[queue[0]] {
			if step := (model.Step{From: queue[0], To: peer}); !seen[peer] && present[step.Flip()] {
				seen[peer], queue, half = true, append(queue, peer), append(half, step)
			}
		}
	}
	if 2*len(half) != len(s.Steps) {
		return nil
	}
	return half
}
