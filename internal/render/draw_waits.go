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

// waits draws ranks round a circle, with an arrow from each to the one it waits for, the cycle first.
func (m *markup) waits(waits []spec.Wait) {
	cycle := waitCycle(waits)
	order := slices.Clone(cycle[:min(len(cycle), maxDrawnWaits)])
	for i := 0; i < len(waits) && len(order) < maxDrawnWaits; i++ {
		if !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	var ranks []model.Rank
	half := point{24, 17}
	for _, i := range order {
		for _, rank := range []model.Rank{waits[i].Rank, waits[i].For} {
			if !slices.Contains(ranks, rank) {
				ranks, half.x = append(ranks, rank), max(half.x, textWidth(fmt.Sprint(rank))*0.55+8)
			}
		}
	}
	centreOf := func(rank model.Rank) point {
		angle := math.Pi + 2*math.Pi*float64(slices.Index(ranks, rank))/float64(len(ranks))
		return point{math.Cos(angle), math.Sin(angle)}.times(max(60+half.x, float64(len(ranks))*(2*half.x+52)/(2*math.Pi)))
	}
	var c canvas
	var list markup
	for _, rank := range ranks {
		c.box("face", centreOf(rank), half)
		c.label("rank", centreOf(rank), fmt.Sprint(rank))
	}
	for n, i := range order {
		class, from, to, reach := "", centreOf(waits[i].Rank), centreOf(waits[i].For), half.plus(point{3, 3})
		if n < len(cycle) {
			class = "fault"
		}
		guide := bowed(from, to, to.minus(from).length()/6)
		route := bowed(edge(from, reach, guide[1]), edge(to, reach, guide[2]), to.minus(from).length()/10)
		if from == to {
			route = loop(from, reach, 0)
		}
		c.arrow(class, route)
		c.tag(class, route.shaft().at(0.5), fmt.Sprint(n+1))
		list.add(`<li><b>rank %v waits for %v</b> %v</li>`, waits[i].Rank, waits[i].For, words.Clip(waits[i].Label, 400))
	}
	caption := "Each arrow points to the rank that is waited for."
	if len(cycle) > 0 {
		caption += fmt.Sprintf(" The heavy ones are a cycle of %s.", words.Count(len(cycle), "wait"))
	}
	if len(order) < len(waits) {
		caption += fmt.Sprintf(" %d of %s are drawn.", len(order), words.Count(len(waits), "wait"))
	}
	m.add(`<figure class="waits"><div class="beside">`)
	m.drawing(&c, "Who waits for whom")
	m.add("<ol>%v</ol></div><figcaption>%v</figcaption></figure>\n", list.escaped(), caption)
}
