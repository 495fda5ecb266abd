package cast

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// voice turns the graph's view, in which every step leads away from the root, back into the user's.
type voice struct {
	once, reachable spec.Law
	root            string
	gets, from      string // what the head of an edge does
	gives, to       string // what its tail does
}

func voiceOf(op model.Op) voice {
	if op.Inward() {
		return voice{spec.CastConverge, spec.CastConverge, "root", "sends", "to", "receives", "from"}
	}
	return voice{spec.CastExactlyOnce, spec.CastReachable, "ingress", "receives", "from", "sends", "to"}
}

func (v voice) entryName(rank model.Rank, entries int) string {
	if entries > 1 {
		return fmt.Sprintf("rank %d, an entry,", rank)
	}
	return fmt.Sprintf("rank %d, the %s,", rank, v.root)
}

func (d *diagnosis) arrival(e edge) string {
	return fmt.Sprintf("%s %d (step %d)", d.from, d.step(e).From, d.number(e))
}

func (d *diagnosis) departure(e edge) string {
	return fmt.Sprintf("%s %d (step %d)", d.to, d.step(e).To, d.number(e))
}

func (d *diagnosis) activity(n node) string {
	var parts []string
	if d.firstIn[n] != 0 {
		parts = append(parts, d.gets+" "+d.arrival(d.firstIn[n]))
	}
	if d.firstOut[n] != 0 {
		parts = append(parts, d.gives+" "+d.departure(d.firstOut[n]))
	}
	return strings.Join(parts, " and ")
}

func (d *diagnosis) repeat(n node, times int) string {
	var edges []edge
	if d.firstIn[n] != 0 {
		edges = append([]edge{d.firstIn[n]}, d.again[n]...)
	}
	if d.inward {
		slices.Reverse(edges)
	}
	var sources []string
	if len(d.Entries) > 1 {
		sources = slices.Repeat([]string{d.from + " the caller"}, min(d.entered[n], 2))
	}
	for _, e := range edges[:min(len(edges), 3)] {
		sources = append(sources, d.arrival(e))
	}
	if len(d.Entries) == 1 && d.entered[n] == 1 {
		return fmt.Sprintf("%s %s %s", d.entryName(d.rank(n), 1), d.gets, words.List(sources, len(edges)))
	}
	often := "twice"
	if times > 2 {
		often = words.Count(times, "time")
	}
	return fmt.Sprintf("rank %d %s %s: %s", d.rank(n), d.gets, often, words.List(sources, times))
}

// cycle describes edges that are listed from each receiver back to its sender.
func (d *diagnosis) cycle(edges []edge) string {
	if len(edges) == 1 {
		return fmt.Sprintf("rank %d sends to itself (step %d) and is not connected to the %s",
			d.step(edges[0]).To, d.number(edges[0]), d.root)
	}
	if !d.inward {
		slices.Reverse(edges)
	}
	var steps sample[string]
	for _, e := range edges[:min(len(edges), 4)] {
		steps.add(fmt.Sprintf("%v (step %d)", d.Steps[d.number(e)-1], d.number(e)))
	}
	return fmt.Sprintf("%s form a cycle that is not connected to the %s", words.List(steps.first, len(edges)), d.root)
}

func (d *diagnosis) early(n node) string {
	send, receive := d.departure(d.firstOut[n]), d.arrival(d.firstIn[n])
	if d.inward {
		send, receive = receive, send
	}
	return fmt.Sprintf("rank %d sends %s before it receives %s", d.rank(n), send, receive)
}
