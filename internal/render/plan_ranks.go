package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

const (
	maxListedRanks = 16_384
	// ranksPerTable is how many rows open at once.
	ranksPerTable  = 64
	rankListBudget = 1_700_000
)

// peers is the ranks at the other end of one rank's steps.
type peers struct {
	// parent is the peer nearer the root. Step is the number of the step between them, or 0 if there is none.
	parent model.Rank
	step   int
	// children is the peers further from the root that are listed, and unlisted counts the others.
	children []model.Rank
	unlisted int
}

// listedPeers returns the peers of the first members.
func (plan Plan) listedPeers() map[model.Rank]*peers {
	listed := map[model.Rank]*peers{}
	for index := range min(plan.Tile.Len(), maxListedRanks) {
		listed[plan.Tile.RankAt(model.Index(index))] = &peers{}
	}
	number, change := 1, 1
	if plan.Op.Inward() {
		number, change = plan.Group().LiveCount()-1, -1
	}
	for step := range plan.Outward {
		parent, child := listed[step.From], listed[step.To]
		if child != nil {
			child.parent, child.step = step.From, number
		}
		if parent != nil && child != nil {
			parent.children = append(parent.children, step.To)
		} else if parent != nil {
			parent.unlisted++
		}
		number += change
	}
	return listed
}

// rankList gives each rank a row with its peers. A browser's search opens the table that has it.
func (m *markup) rankList(plan Plan) {
	listed := plan.listedPeers()
	ranks := slices.Sorted(maps.Keys(listed))
	m.add("<h2>Every rank</h2>\n")
	if len(ranks) > ranksPerTable {
		m.add("<p class=\"aside\">Open a range, or search the page for a rank, as in “rank %v:”.</p>\n", ranks[len(ranks)/2])
	}
	m.add(`<div class="ranks">`)
	shown := 0
	for some := range slices.Chunk(ranks, ranksPerTable) {
		var table markup
		table.add("<details><summary>ranks %v to %v</summary>", some[0], some[len(some)-1])
		table.add("<table><thead><tr><th>rank<th>%v<th>in step<th>%v<tbody>\n",
			byDirection(plan.Op, "receives from", "sends to"), byDirection(plan.Op, "sends to", "receives from"))
		for _, rank := range some {
			table.rankRow(plan, rank, listed[rank])
		}
		table.add("</table></details>\n")
		if !m.within(rankListBudget, &table) {
			break
		}
		shown += len(some)
	}
	m.add("</div>\n")
	if shown < plan.Tile.Len() {
		m.add("<p class=\"aside\">%v of %v are listed; <code>--format json</code> or <code>dot</code> has them all.</p>\n",
			words.Number(shown), words.Count(plan.Tile.Len(), "rank"))
	}
}

// rankRow leaves out the end tags that HTML allows it to, so that more rows fit a page.
func (m *markup) rankRow(plan Plan, rank model.Rank, p *peers) {
	children := cmp.Or(strings.ReplaceAll(model.Ranks(p.children...).String(), ",", ", "), "nobody")
	switch {
	case p.children != nil && p.unlisted > 0:
		children += ", and " + words.Number(p.unlisted) + " not listed"
	case p.unlisted > 0:
		children = words.Number(p.unlisted) + " not listed"
	}
	switch {
	case plan.Down.Contains(rank):
		m.add("<tr><th>rank %v:<td colspan=\"3\">is down\n", rank)
	case p.step == 0:
		m.add("<tr><th>rank %v:<td colspan=\"2\">is the root<td>%v\n", rank, children)
	default:
		m.add("<tr><th>rank %v:<td>%v<td>%v<td>%v\n", rank, p.parent, p.step, children)
	}
}
