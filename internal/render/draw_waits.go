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

// waits draws a cycle as a ring, and the other waits as trees that grow from the ranks that are waited for.
func (m *markup) waits(all []spec.Wait, omitted int) {
	var causes, bystanders []spec.Wait
	for _, wait := range all {
		if wait.Bystander {
			bystanders = append(bystanders, wait)
		} else {
			causes = append(causes, wait)
		}
	}
	var cycle, others []spec.Wait
	positions := waitCycle(causes)
	for _, i := range positions {
		cycle = append(cycle, causes[i])
	}
	for i, wait := range causes {
		if !slices.Contains(positions, i) {
			others = append(others, wait)
		}
	}
	behind := atMost(slices.Concat(others, bystanders), maxTreeWaits)

	caption := "Each arrow points to the rank that is waited for."
	m.add(`<figure class="waits"><div class="beside">`)
	if len(cycle) > 0 {
		caption += fmt.Sprintf(" The ring is a cycle of %s.", words.Count(len(cycle), "wait"))
		m.drawing(drawRing(cycle), "A cycle of waits")
	}
	if len(behind) > 0 {
		m.drawing(drawTrees(waitTrees(behind), true), "Who waits for whom")
	}
	if len(bystanders) > 0 {
		caption += " Heavy arrows are the cause, and thin ones only wait behind it."
	}
	if drawn, total := min(len(cycle), maxRingWaits)+len(behind), len(all)+omitted; drawn < total {
		caption += fmt.Sprintf(" %d of %s are drawn.", drawn, words.Count(total, "wait"))
	}
	m.add(`<div class="wait-list">`)
	m.waitList(slices.Concat(cycle, others))
	if len(bystanders) > 0 {
		m.add("<details><summary>%v behind</summary>", words.Count(len(bystanders), "wait"))
		m.waitList(bystanders)
		m.add("</details>")
	}
	m.add("</div></div><figcaption>%v</figcaption></figure>\n", caption)
}

func (m *markup) waitList(waits []spec.Wait) {
	m.add("<ul>")
	for _, wait := range atMost(waits, maxListedWaits) {
		m.add(`<li><b>rank %v → %v</b> %v</li>`, wait.Rank, wait.For, words.Clip(wait.Label, 400))
	}
	if more := len(waits) - maxListedWaits; more > 0 {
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
