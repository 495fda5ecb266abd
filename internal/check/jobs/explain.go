package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func (g *graph) finding(c *cause) spec.Finding {
	finding := spec.Finding{Law: c.law, Kind: c.kind, Ranks: c.culprits}
	if c.kind == kindAbsent || c.kind == kindAlone {
		finding.Ranks = slices.Sorted(slices.Values(slices.Concat(c.culprits, c.suspects)))
	}
	if c.sequence != nil && len(c.nodes) > 0 {
		finding.Breaks = []spec.Law{spec.JobFinishes}
	}
	return finding
}

const ofTheMoment = "This is the moment at which the logs end: a job that was still running looks the same"

// explain returns a cause in one line and the rest of its message, and gives the finding its places.
func (g *graph) explain(c *cause, finding *spec.Finding) (headline, rest string) {
	for _, at := range g.sites(c) {
		finding.Places = append(finding.Places, g.placeOf(at))
	}
	m := c.meeting
	switch c.kind {
	case kindAbsent:
		headline = fmt.Sprintf("%s never reached %s", words.Ranks(c.culprits), g.awaitedName(m))
		rest = g.lastCall(c.culprits[0]) + g.doubt(c) + ofTheMoment
	case kindAlone:
		headline = fmt.Sprintf("%s is alone in %s, which the other members have finished", words.Ranks(c.culprits), g.callName(m.waiting[0]))
		rest = "Look at its device and its links. " + g.doubt(c) + ofTheMoment
	case kindCycle:
		headline, rest = g.explainCycle(c)
	case kindNoLog:
		headline = fmt.Sprintf("%s left no log that can be read, and may never have reached %s", words.Ranks(c.suspects), g.awaitedName(m))
		rest = "No rank with a log is missing from that call"
		if c.culprits == nil {
			rest += ". A rank without a log may itself be waiting for a culprit, so it is not blamed"
		}
	case kindStalled:
		headline = fmt.Sprintf("%s %s not finished %s, though every known member has reached it",
			words.Ranks(m.inside), agree(m.inside, "has", "have"), g.callName(m.waiting[0]))
		rest = "No rank is to blame by the logs. What is left is " + g.whatIsLeft(m) + ". " + ofTheMoment
	default:
		headline, rest = g.explainDisagreement(c)
	}
	if c.kind == kindStalled || c.kind == kindAlone {
		rest = cmp.Or(g.failure(m), rest)
	}
	behind := g.behind(c)
	if c.kind == kindStalled {
		behind = slices.DeleteFunc(behind, func(rank model.Rank) bool { return slices.Contains(g.fronts[rank], m) })
	}
	if len(behind) > 0 {
		headline += fmt.Sprintf("; %s %s because of %s", words.Count(len(behind), "rank"), agree(behind, "waits", "wait"),
			cmp.Or(stated(len(c.culprits) > 1, "them"), "it"))
	}
	return headline, rest
}

// failure says which ranks logged a call as failed, if any did.
func (g *graph) failure(m *meeting) string {
	var failed []model.Rank
	for _, at := range m.waiting {
		if g.Logs[at.rank].Calls[at.position].Failed {
			failed = append(failed, at.rank)
		}
	}
	slices.Sort(failed)
	return stated(len(failed) > 0, "The call failed on "+words.Ranks(failed)+", so start from the error that was raised there")
}

// sites returns the calls that show a cause best: one of a culprit, if it has a log, and then one of a peer.
func (g *graph) sites(c *cause) (sites []site) {
	if c.sequence != nil {
		sides := c.sequence.disagreement.sides
		return []site{sides[1].calls[0], sides[0].calls[0]}
	}
	if len(c.culprits) > 0 && known(g.Logs[c.culprits[0]]) {
		rank := c.culprits[0]
		if last := min(g.blockedAt[rank], len(g.Logs[rank].Calls)-1); last >= 0 {
			sites = append(sites, site{rank, last})
		}
	}
	peer := c.meeting.waiting[0]
	if c.kind == kindAlone {
		peer = g.awaiting(c.culprits[0])[0].waiting[0]
	} else if c.undecided {
		peer = c.cycle[len(c.cycle)-1].waiting[0]
	}
	return slices.Compact(append(sites, peer))
}

func (g *graph) lastCall(rank model.Rank) string {
	calls := len(g.Logs[rank].Calls)
	if calls == 0 {
		return fmt.Sprintf("Rank %d's log has no unfinished call. ", rank)
	}
	return fmt.Sprintf("Rank %d's last call was %s. ", rank, g.callName(site{rank, calls - 1}))
}

func (g *graph) doubt(c *cause) string {
	if len(c.suspects) == 0 {
		return ""
	}
	return fmt.Sprintf("The cause may instead be %s, whose log is missing or damaged. ", words.Ranks(c.suspects))
}

func (g *graph) whatIsLeft(m *meeting) string {
	var left []string
	if len(g.Unrecorded) > 0 {
		left = append(left, "a difference in what is not recorded"+inBrackets(strings.Join(g.Unrecorded, ", ")))
	}
	if m.sequence.unnumbered {
		left = append(left, "a send and a receive that do not fit")
	}
	if m.sequence.open {
		left = append(left, "a member that no log shows")
	}
	return words.Choices(append(left, "the network", "a device"))
}

// waitsShown is how many calls of a cycle, or sides of a disagreement, a message spells out.
const waitsShown = 4

func (g *graph) explainCycle(c *cause) (headline, rest string) {
	var parts []string
	for _, m := range c.cycle[:min(len(c.cycle), waitsShown)] {
		waiting := ranksAt(m.waiting)
		parts = append(parts, fmt.Sprintf("%s %s in %s", words.Ranks(waiting), agree(waiting, "waits", "wait"), g.callName(m.waiting[0]))+
			stated(len(m.absent) > 0, " for "+words.Ranks(m.absent)))
	}
	if more := len(c.cycle) - waitsShown; more > 0 {
		parts = append(parts, "and so on, in "+words.Count(more, "more call"))
	}
	rest = "The cycle: " + strings.Join(parts, "; ")
	if c.undecided {
		return fmt.Sprintf("%s %s in a cycle through %s, and no rank stands out", words.Ranks(c.culprits),
			agree(c.culprits, "waits", "wait"), g.callName(c.meeting.waiting[0])), rest
	}
	instead := g.front(c.culprits[0])[0]
	return fmt.Sprintf("%s never reached %s, but %s in %s", words.Ranks(c.culprits), g.awaitedName(c.meeting),
		agree(c.culprits, "waits", fmt.Sprintf("rank %d waits", instead.rank)), g.callName(instead)), rest
}

func (g *graph) explainDisagreement(c *cause) (headline, rest string) {
	d := c.sequence.disagreement
	says := func(s side) string {
		ranks := ranksAt(s.calls)
		if d.aspect.kind == aspects[0].kind {
			return words.Ranks(ranks) + agree(ranks, " calls ", " call ") + words.Clip(s.value, 80)
		}
		return words.Ranks(ranks) + agree(ranks, " has ", " have ") + words.Clip(s.value, 80)
	}
	odd := d.sides[1].calls[0]
	where := "in " + g.callName(odd)
	if d.aspect.kind == aspects[0].kind {
		where = fmt.Sprintf("as call %d of %s%s", d.number, groupName(g.Job, c.sequence.group), inBrackets(g.call(odd).Stack.Source()))
	}
	headline = fmt.Sprintf("%s %s, but %s", says(d.sides[1]), where, says(d.sides[0]))
	var more []string
	for _, s := range d.sides[2:min(len(d.sides), waitsShown)] {
		more = append(more, "Also, "+says(s))
	}
	if d.tie {
		more = append(more, "No side is the largest, so all are named")
	}
	if !d.tie && len(c.culprits) > len(d.sides[1].calls) {
		more = append(more, "At fault: "+words.Ranks(c.culprits))
	}
	return headline, strings.Join(more, ". ")
}
