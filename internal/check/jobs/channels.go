package jobs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// none is what a tree has in place of the root's parent.
const none model.Index = -1

func channelLaws(s *Subject) (laws []spec.Law) {
	if slices.ContainsFunc(s.Channels, func(c job.Channel) bool { return len(c.Order)+len(c.Ring) > 0 }) {
		laws = append(laws, spec.JobRing)
	}
	if slices.ContainsFunc(s.Channels, func(c job.Channel) bool { return len(c.Tree) > 0 }) {
		laws = append(laws, spec.JobTree)
	}
	return laws
}

// channelCheck judges one channel as far as its lines go.
type channelCheck struct {
	job.Channel
	subject *Subject
	found   *check.Found
	// faults counts the findings, so that what follows from a one-sided edge is not told as well.
	faults int
}

func checkChannels(_ context.Context, s *Subject, found *check.Found) error {
	for _, channel := range s.Channels {
		(&channelCheck{Channel: channel, subject: s, found: found}).ring()
		(&channelCheck{Channel: channel, subject: s, found: found}).tree()
	}
	return nil
}

func (c *channelCheck) blame(law spec.Law, kind spec.Kind, members []model.Index, fault string) {
	c.faults++
	finding := spec.Finding{Law: law, Kind: kind}
	for _, member := range members {
		if rank, ok := c.Ranks[member]; ok {
			finding.Ranks = append(finding.Ranks, rank)
		}
	}
	c.subject.report(c.found, finding, func(*spec.Finding) (string, string) {
		return fmt.Sprintf("%s, on channel %d of %s", fault, c.Number, groupName(c.subject.Job, c.Group)), ""
	})
}

// namesShown is how many members a message lists before it counts the rest.
const namesShown = 6

// names calls members by their ranks in the world, where those are known.
func (c *channelCheck) names(members ...model.Index) string {
	var names []string
	for _, member := range members[:min(len(members), namesShown)] {
		switch rank, ok := c.Ranks[member]; {
		case ok:
			names = append(names, fmt.Sprint("rank ", rank))
		case member == none:
			names = append(names, "nobody")
		default:
			names = append(names, fmt.Sprint("member ", member))
		}
	}
	return cmp.Or(words.List(names, len(members)), "nobody")
}

func (c *channelCheck) isMember(member model.Index) bool { return member >= 0 && int(member) < c.Size }

// outside lists the members that are not among some.
func (c *channelCheck) outside(among map[model.Index]bool) (members []model.Index) {
	for member := range model.Index(c.Size) {
		if !among[member] {
			members = append(members, member)
		}
	}
	return members
}

func (c *channelCheck) ring() {
	c.ringOrder()
	for _, member := range slices.Sorted(maps.Keys(c.Ring)) {
		links := c.Ring[member]
		if !c.isMember(links.Next) || !c.isMember(links.Previous) {
			c.blame(spec.JobRing, "stranger", []model.Index{member}, c.names(member)+" has a neighbour in the ring that is no member")
		}
		if next, ok := c.Ring[links.Next]; ok && next.Previous != member {
			c.blame(spec.JobRing, "one-sided", []model.Index{member, links.Next}, fmt.Sprintf(
				"%s sends to %s in the ring, which receives from %s", c.names(member), c.names(links.Next), c.names(next.Previous)))
		}
		if previous, ok := c.Ring[links.Previous]; ok && previous.Next != member {
			c.blame(spec.JobRing, "one-sided", []model.Index{member, links.Previous}, fmt.Sprintf(
				"%s receives from %s in the ring, which sends to %s", c.names(member), c.names(links.Previous), c.names(previous.Next)))
		}
	}
	if c.faults == 0 {
		c.ringAgainstOrder()
	}
	if c.faults > 0 {
		return
	}
	next := func(member model.Index) []model.Index {
		if links, ok := c.Ring[member]; ok {
			return []model.Index{links.Next}
		}
		return nil
	}
	for cause := range waits.Causes(slices.Values(slices.Sorted(maps.Keys(c.Ring))), next) {
		if cause.Cycle && len(cause.Nodes) < c.Size {
			left := c.outside(setOf(cause.Nodes))
			c.blame(spec.JobRing, "left-out", left, "the ring closes without "+c.names(left...))
			return
		}
	}
}

func setOf[T comparable](members []T) map[T]bool {
	set := map[T]bool{}
	for _, member := range members {
		set[member] = true
	}
	return set
}

func (c *channelCheck) ringOrder() {
	seen := map[model.Index]bool{}
	for _, member := range c.Order {
		if seen[member] {
			c.blame(spec.JobRing, "repeated", []model.Index{member}, c.names(member)+" is in the ring twice")
		} else if !c.isMember(member) {
			c.blame(spec.JobRing, "stranger", nil, fmt.Sprintf("the ring has %d, which is no member", member))
		}
		seen[member] = true
	}
	if len(c.Order) < c.Size {
		return
	}
	if left := c.outside(seen); left != nil {
		c.blame(spec.JobRing, "left-out", left, c.names(left...)+" is left out of the ring")
	}
}

func (c *channelCheck) ringAgainstOrder() {
	for i := 1; i < len(c.Order); i++ {
		from, to := c.Order[i-1], c.Order[i]
		if links, ok := c.Ring[from]; ok && links.Next != to {
			c.blame(spec.JobRing, "one-sided", []model.Index{from, to}, fmt.Sprintf(
				"%s sends to %s, but the printed ring has %s next", c.names(from), c.names(links.Next), c.names(to)))
		}
	}
}

func (c *channelCheck) tree() {
	members := slices.Sorted(maps.Keys(c.Tree))
	var roots []model.Index
	for _, member := range members {
		c.treeLinks(member)
		if c.Tree[member].Parent == none {
			roots = append(roots, member)
		}
	}
	if c.faults > 0 {
		return
	}
	if len(roots) > 1 {
		c.blame(spec.JobTree, "several-roots", roots, c.names(roots...)+" are each a root of the tree")
	}
	parent := func(member model.Index) []model.Index {
		if links, ok := c.Tree[member]; ok && links.Parent != none {
			return []model.Index{links.Parent}
		}
		return nil
	}
	for cause := range waits.Causes(slices.Values(members), parent) {
		if cause.Cycle {
			c.blame(spec.JobTree, "no-root", cause.Nodes, "no root reaches "+c.names(cause.Nodes...)+", whose parents form a cycle in the tree")
		}
	}
}

func (c *channelCheck) treeLinks(member model.Index) {
	links := c.Tree[member]
	isStranger := func(neighbour model.Index) bool { return !c.isMember(neighbour) }
	if links.Parent != none && isStranger(links.Parent) || slices.ContainsFunc(links.Children, isStranger) {
		c.blame(spec.JobTree, "stranger", []model.Index{member}, c.names(member)+" has a neighbour in the tree that is no member")
	}
	if parent, ok := c.Tree[links.Parent]; ok && !slices.Contains(parent.Children, member) {
		c.blame(spec.JobTree, "one-sided", []model.Index{member, links.Parent}, fmt.Sprintf(
			"%s names %s as its parent in the tree, but is not its child", c.names(member), c.names(links.Parent)))
	}
	for i, child := range links.Children {
		if slices.Contains(links.Children[:i], child) {
			c.blame(spec.JobTree, "repeated", []model.Index{member, child}, c.names(member)+" names "+c.names(child)+" twice as its child")
		} else if below, ok := c.Tree[child]; ok && below.Parent != member {
			c.blame(spec.JobTree, "one-sided", []model.Index{member, child}, fmt.Sprintf(
				"%s is a child of %s in the tree, but names %s as its parent", c.names(child), c.names(member), c.names(below.Parent)))
		}
	}
}
