package cast

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Listing says whether the order of a schedule's steps means anything.
type Listing bool

// The two ways to read a list of steps.
const (
	AsSet   Listing = false
	Ordered Listing = true // the list must also run from top to bottom
)

func contractLaws(op model.Op, listing Listing) []spec.Law {
	laws := append(make([]spec.Law, 0, 6), spec.CastIngress, spec.CastMembersOnly, spec.CastLiveOnly)
	if op.Inward() {
		laws = append(laws, spec.CastConverge)
	} else {
		laws = append(laws, spec.CastExactlyOnce, spec.CastReachable)
	}
	if listing == Ordered {
		laws = append(laws, spec.CastCausal)
	}
	return laws
}

// contract checks the cast-routing contract on a schedule whose group is valid. It reports causes: the
// ranks below a missing step are counted in that step's finding. Steps are numbered from 1.
func contract(s model.Schedule, listing Listing) spec.Findings {
	passes := maxPasses
	if listing == Ordered {
		passes = 1
	}
	if !isSparse(s) && runsInPasses(s, passes) {
		return nil
	}
	return diagnose(s, listing)
}

func diagnose(s model.Schedule, listing Listing) spec.Findings {
	d := newDiagnosis(s, listing)
	d.checkEntries()
	d.checkOutsiders()
	d.checkOrphans()
	d.checkCycles()
	d.checkRepeats()
	d.checkOrder()
	return d.findings
}

// diagnosis blames each live member that is not reached on exactly one cause.
type diagnosis struct {
	*graph
	voice
	listing  Listing
	entered  map[node]int // how often the caller sends to a node
	looped   map[node]bool
	findings spec.Findings
}

func newDiagnosis(s model.Schedule, listing Listing) *diagnosis {
	d := &diagnosis{graph: newGraph(s), voice: voiceOf(s.Op), listing: listing,
		entered: map[node]int{}, looped: map[node]bool{}}
	for _, entry := range s.Entries {
		d.entered[d.node(entry)]++
		if d.IsLive(entry) {
			d.flood(d.node(entry))
		}
	}
	return d
}

// blame records a finding about a node, and lays at its door the members below it that are not reached.
func (d *diagnosis) blame(n node, law spec.Law, kind spec.Kind, message func() string) {
	finding := spec.Finding{Law: law, Kind: kind, Ranks: []model.Rank{d.rank(n)}}
	live, cut := d.live(n), d.flood(n)
	if (live || cut.count > 0) && law != d.reachable {
		finding.Breaks = append(finding.Breaks, d.reachable)
	}
	if d.listing == Ordered && (d.looped[n] || d.sendsEarly(n)) {
		finding.Breaks = append(finding.Breaks, spec.CastCausal)
	}
	check.Add(&d.findings, finding, func(f *spec.Finding) string {
		f.Places = d.placesOf(n)
		switch {
		case cut.count == 0:
			return message()
		case live:
			cut.first, cut.count = slices.Insert(cut.first, 0, d.rank(n)), cut.count+1
		}
		return fmt.Sprintf("%s, which cuts off %s: %s", message(), words.Count(cut.count, "rank"),
			words.List(cut.first, cut.count))
	})
}

// placesOf lists the first few steps that lead to a node, and the first that leads from it.
func (d *diagnosis) placesOf(n node) []spec.Place {
	var places []spec.Place
	repeats := d.again[n][:min(len(d.again[n]), 2)]
	for _, e := range slices.Concat([]edge{d.firstIn[n]}, repeats, []edge{d.firstOut[n]}) {
		if e != 0 {
			places = append(places, spec.Place{Rank: d.rank(n), Step: new(d.number(e))})
		}
	}
	return places
}

func (d *diagnosis) sendsEarly(n node) bool {
	return d.firstOut[n] != 0 && (d.firstIn[n] == 0 || d.firstIn[n] >= d.firstOut[n]) && d.entered[n] == 0
}

func (d *diagnosis) checkEntries() {
	for _, entry := range d.Entries {
		if n := d.node(entry); !d.IsLive(entry) {
			kind, why := d.whyNotLive(entry)
			d.blame(n, spec.CastIngress, kind, func() string { return d.entryName(entry, len(d.Entries)) + " " + why })
		}
	}
	if first, ok := d.FirstLive(); ok && len(d.Entries) == 0 {
		d.findings.Add(spec.Finding{
			Law: spec.CastIngress, Kind: "none", Ranks: []model.Rank{first}, Breaks: []spec.Law{d.reachable},
			Message: fmt.Sprintf("there is no %s, but rank %d is live", d.root, first),
		})
	}
}

func (d *diagnosis) whyNotLive(rank model.Rank) (spec.Kind, string) {
	if d.Has(rank) {
		return "down", "is down"
	}
	return "stranger", "is not a member"
}

// checkOutsiders finds the ranks that take part in a step but are not live members.
func (d *diagnosis) checkOutsiders() {
	hinted := false
	for n := range node(len(d.marked)) {
		if d.firstIn[n] == 0 && d.firstOut[n] == 0 || d.live(n) {
			continue
		}
		rank := d.rank(n)
		kind, why := d.whyNotLive(rank)
		law := spec.CastLiveOnly
		if !d.Has(rank) {
			law = spec.CastMembersOnly
			if !hinted && d.couldBeIndices() {
				why += " (are indices being used as ranks?)"
			}
			hinted = true
		}
		d.blame(n, law, kind, func() string { return fmt.Sprintf("rank %d %s but %s", rank, why, d.activity(n)) })
	}
}

func (d *diagnosis) couldBeIndices() bool {
	return !slices.ContainsFunc(d.Steps, func(s model.Step) bool {
		return min(s.From, s.To) < 0 || int(max(s.From, s.To)) >= d.Members.Len()
	})
}

// checkOrphans finds the live members that nothing leads to.
func (d *diagnosis) checkOrphans() {
	before := len(d.findings)
	never := func(rank model.Rank) string { return fmt.Sprintf("rank %d never %s", rank, d.gets) }
	unmentioned := d.LiveCount()
	for n := range node(len(d.marked)) {
		if !d.live(n) {
			continue
		}
		unmentioned--
		if !d.marked[n] && d.firstIn[n] == 0 {
			d.blame(n, d.once, "never", func() string { return never(d.rank(n)) })
		}
	}
	shown := 0
	for rank := range d.Live() {
		if unmentioned == 0 {
			break
		}
		if _, mentioned := d.nodes[rank]; mentioned {
			continue
		}
		finding := spec.Finding{Law: d.once, Kind: "never", Ranks: []model.Rank{rank}, Message: never(rank)}
		if d.once != d.reachable {
			finding.Breaks = []spec.Law{d.reachable}
		}
		unmentioned--
		shown++
		if shown == 3 {
			finding.More, unmentioned = unmentioned, 0
		}
		d.findings.Add(finding)
	}
	// Without an ingress somebody must be left out, and that is no second fault.
	if len(d.Entries) == 0 && len(d.findings) > before {
		for _, orphan := range d.findings[before:] {
			d.findings[0].Breaks = append(append(d.findings[0].Breaks, orphan.Law), orphan.Breaks...)
		}
		d.findings = d.findings[:before]
		d.findings[0].Breaks = slices.Compact(slices.Sorted(slices.Values(d.findings[0].Breaks)))
	}
}

// checkCycles explains what is still unmarked. Each such node has an unmarked sender, so going
// from sender to sender must come round.
func (d *diagnosis) checkCycles() {
	sender := func(n node) node { return d.node(d.step(d.firstIn[n]).From) }
	for n := range node(len(d.marked)) {
		if d.marked[n] || !d.live(n) {
			continue
		}
		start, passed := n, map[node]bool{}
		for !passed[start] {
			passed[start], start = true, sender(start)
		}
		var cycle []edge
		for member := start; !d.looped[member]; member = sender(member) {
			d.looped[member] = true
			cycle = append(cycle, d.firstIn[member])
		}
		d.blame(start, d.reachable, "cycle", func() string { return d.cycle(cycle) })
	}
}

func (d *diagnosis) checkRepeats() {
	for n := range node(len(d.marked)) {
		times := len(d.again[n]) + d.entered[n] + int(min(d.firstIn[n], 1))
		if times < 2 || !d.live(n) {
			continue
		}
		finding := spec.Finding{Law: d.once, Kind: "twice", Ranks: []model.Rank{d.rank(n)}}
		if d.entered[n] > 0 {
			finding.Kind = "entry"
		}
		check.Add(&d.findings, finding, func(f *spec.Finding) string {
			f.Places = d.placesOf(n)
			return d.repeat(n, times)
		})
	}
}

func (d *diagnosis) checkOrder() {
	if d.listing != Ordered {
		return
	}
	for n := range node(len(d.marked)) {
		if d.firstIn[n] != 0 && d.sendsEarly(n) && !d.looped[n] && d.live(n) {
			finding := spec.Finding{Law: spec.CastCausal, Kind: "early", Ranks: []model.Rank{d.rank(n)}}
			check.Add(&d.findings, finding, func(f *spec.Finding) string {
				f.Places = d.placesOf(n)
				return d.early(n)
			})
		}
	}
}
