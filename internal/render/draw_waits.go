package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A stored figure may come from anywhere, so what is drawn of it is bounded here.
const (
	maxRingWaits   = 16
	maxTreeWaits   = 32
	maxListedWaits = 16
)

// waitCycle returns the positions of some waits that come round to where they began, in order.
func waitCycle(all []spec.Wait) []int {
	var waiting []model.Rank
	awaited := map[model.Rank][]model.Rank{}
	for _, wait := range all {
		waiting = append(waiting, wait.Rank)
		awaited[wait.Rank] = append(awaited[wait.Rank], wait.For)
	}
	for cause := range waits.Causes(slices.Values(waiting), func(rank model.Rank) []model.Rank { return awaited[rank] }) {
		if !cause.Cycle {
			continue
		}
		var positions []int
		for i, rank := range cause.Nodes {
			next := cause.Nodes[(i+1)%len(cause.Nodes)]
			positions = append(positions, slices.IndexFunc(all, func(w spec.Wait) bool { return w.Rank == rank && w.For == next }))
		}
		return positions
	}
	return nil
}

// sortWaits parts a figure's waits into a cycle, the other causes, and those that wait behind them.
func sortWaits(figure *spec.Figure) (cycle, others, bystanders []spec.Wait) {
	if figure.LongCycle > 0 {
		return figure.Waits, nil, nil
	}
	var causes []spec.Wait
	for _, wait := range figure.Waits {
		if wait.Bystander {
			bystanders = append(bystanders, wait)
		} else {
			causes = append(causes, wait)
		}
	}
	positions := waitCycle(causes)
	for _, i := range positions {
		cycle = append(cycle, causes[i])
	}
	for i, wait := range causes {
		if !slices.Contains(positions, i) {
			others = append(others, wait)
		}
	}
	return cycle, others, bystanders
}

// nearestFirst returns the causes, and then as many bystanders as fit, those nearest to a rank that is drawn first.
// A bystander that led to no cause would make the rank that it waits for look like one.
func nearestFirst(cycle, causes, bystanders []spec.Wait) []spec.Wait {
	chosen := slices.Clone(atMost(causes, maxTreeWaits))
	var reached []model.Rank
	for _, wait := range slices.Concat(atMost(cycle, maxRingWaits), chosen) {
		reached = append(reached, wait.Rank)
	}
	seen := map[model.Rank]bool{}
	for ; len(reached) > 0; reached = reached[1:] {
		for _, wait := range bystanders {
			if wait.For == reached[0] && !seen[wait.For] && len(chosen) < maxTreeWaits {
				chosen, reached = append(chosen, wait), append(reached, wait.Rank)
			}
		}
		seen[reached[0]] = true
	}
	return chosen
}

// waits draws a cycle as a ring, and the other waits as trees that grow from the ranks that are waited for.
func (m *markup) waits(figure *spec.Figure) {
	cycle, others, bystanders := sortWaits(figure)
	behind := nearestFirst(cycle, others, bystanders)
	caption := "Each arrow points to the rank that is waited for."
	m.add(`<figure class="waits"><div class="beside">`)
	if len(cycle) > 0 {
		caption += fmt.Sprintf(" The ring is a cycle of %s.", words.Count(max(len(cycle), figure.LongCycle), "wait"))
		m.drawing(drawRing(cycle), "A cycle of waits")
	}
	if len(behind) > 0 {
		m.drawing(drawTrees(waitTrees(behind), true), "Who waits for whom")
	}
	if len(behind) > len(others) {
		caption += " Heavy arrows are the cause, and thin ones only wait behind it."
	}
	if drawn, total := min(len(cycle), maxRingWaits)+len(behind), len(figure.Waits)+figure.OmittedWaits; drawn < total {
		caption += fmt.Sprintf(" %d of %s are drawn.", drawn, words.Count(total, "wait"))
	}
	m.add(`<div class="wait-list">`)
	m.waitList(slices.Concat(cycle, others), max(figure.LongCycle, len(cycle)+len(others)))
	if len(bystanders) > 0 {
		m.add("<details><summary>the waits behind these</summary>")
		m.waitList(bystanders, len(bystanders))
		m.add("</details>")
	}
	m.add("</div></div><figcaption>%v</figcaption></figure>\n", caption)
}

func (m *markup) waitList(waits []spec.Wait, total int) {
	m.add("<ul>")
	for _, wait := range atMost(waits, maxListedWaits) {
		m.add(`<li><b>rank %v → %v</b> %v</li>`, wait.Rank, wait.For, words.Clip(wait.Label, 400))
	}
	if more := total - maxListedWaits; more > 0 {
		m.add(`<li class="aside">and %v more</li>`, words.Number(more))
	}
	m.add("</ul>")
}

// drawRing draws the ranks of a cycle round a circle. Of a long one, the last box stands for the rest.
func drawRing(cycle []spec.Wait) *canvas {
	var names []string
	for _, wait := range atMost(cycle, maxRingWaits) {
		names = append(names, fmt.Sprint(wait.Rank))
	}
	if len(cycle) > len(names) {
		names[len(names)-1] = "…"
	}
	half := point{19, 14}
	for _, name := range names {
		half.x = max(half.x, textWidth(name)*0.55+8)
	}
	radius := max(40+half.x, float64(len(names))*(2*half.x+30)/(2*math.Pi))
	centre := func(i int) point {
		angle := math.Pi + 2*math.Pi*float64(i%len(names))/float64(len(names))
		return point{math.Cos(angle), math.Sin(angle)}.times(radius)
	}
	var c canvas
	reach := half.plus(point{3, 3})
	for i, name := range names {
		from, to := centre(i), centre(i+1)
		c.box("face", from, half)
		c.label("rank", from, name)
		if len(names) == 1 {
			c.arrow("fault", loop(from, reach))
			continue
		}
		bulge := to.minus(from).length() / float64(2*len(names)+2)
		guide := bowed(from, to, bulge)
		c.arrow("fault", bowed(edge(from, reach, guide[1]), edge(to, reach, guide[2]), bulge/2))
	}
	return &c
}

// waitTrees makes each wait one branch, under the first box of the rank that it is for.
func waitTrees(waits []spec.Wait) (roots []*treeNode) {
	waiting, grown := map[model.Rank]bool{}, map[model.Rank]bool{}
	for _, wait := range waits {
		waiting[wait.Rank] = true
	}
	var grow func(rank model.Rank) *treeNode
	grow = func(rank model.Rank) *treeNode {
		node := &treeNode{label: fmt.Sprint(rank)}
		if grown[rank] {
			return node
		}
		grown[rank] = true
		for _, wait := range waits {
			if wait.For != rank {
				continue
			}
			if wait.Crashed {
				node.label, node.class = fmt.Sprint(rank, " crashed"), "crashed"
			}
			child := grow(wait.Rank)
			child.heavy = !wait.Bystander
			node.children = append(node.children, child)
		}
		return node
	}
	// The ranks that wait for nobody come first. What they leave is in cycles.
	for _, inCycle := range []bool{false, true} {
		for _, wait := range waits {
			if waiting[wait.For] == inCycle && !grown[wait.For] {
				roots = append(roots, grow(wait.For))
			}
		}
	}
	return roots
}
