package jobs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A figure is stored with its result, so each part of it is bounded.
const (
	causesDrawn = 3
	cellsDrawn  = 1024
	callsDrawn  = 5
	framesDrawn = 12
	boxChars    = 34
)

// figure pictures the causes of one law.
func (g *graph) figure(causes []*cause) *spec.JobFigure {
	roles := make([]spec.JobRole, len(g.Logs))
	for rank, front := range g.fronts {
		if len(front) > 0 {
			roles[rank] = spec.JobWaiting
		}
	}
	for _, rank := range g.unknown {
		roles[rank] = spec.JobNoLog
	}
	for _, c := range causes {
		for _, rank := range g.finding(c).Ranks {
			roles[rank] = spec.JobCulprit
		}
	}
	figure := &spec.JobFigure{Ranks: len(roles), PerCell: (len(roles) + cellsDrawn - 1) / cellsDrawn}
	gravity := []spec.JobRole{"", spec.JobWaiting, spec.JobNoLog, spec.JobCulprit}
	for cell := range slices.Chunk(roles, figure.PerCell) {
		figure.Cells = append(figure.Cells, slices.MaxFunc(cell, func(a, b spec.JobRole) int {
			return slices.Index(gravity, a) - slices.Index(gravity, b)
		}))
	}
	g.drawWaits(figure, causes[:min(len(causes), causesDrawn)])
	first := causes[0]
	sites := g.sites(first)
	if first.meeting != nil {
		other := first.meeting.waiting[len(first.meeting.waiting)-1]
		if !slices.Contains(ranksAt(sites), other.rank) {
			sites = append(sites, other)
		}
	}
	for _, at := range sites {
		figure.Logs = append(figure.Logs, g.callsAround(at, roles[at.rank]))
	}
	return figure
}

// waitDrawing is a wait graph under construction, a column for each cause.
type waitDrawing struct {
	*spec.JobFigure
	column int
	// boxed holds the ranks that have a box.
	boxed map[model.Rank]bool
}

func (d *waitDrawing) box(role spec.JobRole, row int, ranks []model.Rank, lines ...string) int {
	title := words.Ranks(ranks)
	if len(title) > boxChars {
		title = words.Count(len(ranks), "rank")
	}
	box := spec.JobBox{Role: role, Row: row, Column: d.column, Lines: []string{title}}
	for _, line := range lines {
		box.Lines = append(box.Lines, words.Clip(line, boxChars))
	}
	for _, rank := range ranks {
		d.boxed[rank] = true
	}
	d.Boxes = append(d.Boxes, box)
	return len(d.Boxes) - 1
}

func (d *waitDrawing) arrow(from, to int) {
	d.Arrows = append(d.Arrows, spec.JobArrow{From: from, To: to})
}

// drawWaits gives a box to each cause and to the ranks in its call, and one to all the bystanders.
func (g *graph) drawWaits(figure *spec.JobFigure, causes []*cause) {
	d := &waitDrawing{JobFigure: figure, boxed: map[model.Rank]bool{}}
	lowest := make([]int, len(causes))
	rows := 0
	for column, c := range causes {
		d.column = column
		lowest[column] = g.drawCause(d, c)
		rows = max(rows, d.Boxes[lowest[column]].Row+1)
	}
	bystanders := map[model.Rank]bool{}
	var awaited []int
	for column, c := range causes {
		behind := slices.DeleteFunc(g.behind(c), func(rank model.Rank) bool { return d.boxed[rank] })
		for _, rank := range behind {
			bystanders[rank] = true
		}
		if len(behind) > 0 {
			awaited = append(awaited, lowest[column])
		}
	}
	if awaited != nil {
		d.column = 0
		box := d.box(spec.JobWaiting, rows, slices.Collect(maps.Keys(bystanders)), "bystanders, waiting behind")
		for _, to := range awaited {
			d.arrow(box, to)
		}
	}
}

// drawCause returns the lowest box that it adds.
func (g *graph) drawCause(d *waitDrawing, c *cause) int {
	inCall := func(role spec.JobRole, row int, calls []site) int {
		call := g.call(calls[0])
		return d.box(role, row, ranksAt(calls), "in "+opName(call), "of "+groupName(g.Job, call.Group))
	}
	var top int
	m := c.meeting
	switch c.kind {
	case kindStalled:
		return inCall(spec.JobWaiting, 0, m.waiting)
	case kindNoLog:
		top = d.box(spec.JobNoLog, 0, c.suspects, "left no log")
	case kindAbsent:
		top = d.box(spec.JobCulprit, 0, c.culprits, "waiting for nobody")
	case kindAlone:
		top = inCall(spec.JobCulprit, 0, m.waiting)
		m = g.awaiting(c.culprits[0])[0]
	case kindCycle:
		return g.drawCycle(d, c, inCall)
	default:
		disagreement := c.sequence.disagreement
		odd, most := disagreement.sides[1], disagreement.sides[0]
		role := spec.JobWaiting
		if disagreement.tie {
			role = spec.JobCulprit
		}
		top = d.box(spec.JobCulprit, 0, ranksAt(odd.calls), odd.value, fmt.Sprint("in call ", disagreement.number))
		below := d.box(role, 1, ranksAt(most.calls), most.value, "in the same call")
		d.arrow(below, top)
		return below
	}
	below := inCall(spec.JobWaiting, 1, m.waiting)
	d.arrow(below, top)
	return below
}

// drawCycle gives a box to the first calls of a cycle, those in which a culprit waits first.
func (g *graph) drawCycle(d *waitDrawing, c *cause, inCall func(spec.JobRole, int, []site) int) (lowest int) {
	drawn := slices.Clone(c.cycle[:min(len(c.cycle), waitsShown)])
	if !c.undecided {
		drawn = []*meeting{g.fronts[c.culprits[0]][0], c.meeting}
	}
	first := len(d.Boxes)
	for row, m := range drawn {
		role := spec.JobWaiting
		if c.undecided || row == 0 && len(m.waiting) <= len(c.culprits) {
			role = spec.JobCulprit
		}
		lowest = inCall(role, row, m.waiting)
	}
	for from, m := range drawn {
		for to, other := range drawn {
			direct := slices.ContainsFunc(m.absent, func(rank model.Rank) bool { return slices.Contains(g.fronts[rank], other) })
			if from != to && (direct || !c.undecided) {
				d.arrow(first+from, first+to)
			}
		}
	}
	return lowest
}

// callsAround gives the last calls of a rank up to one, and the call after it.
func (g *graph) callsAround(marked site, role spec.JobRole) spec.JobLog {
	log := spec.JobLog{Rank: marked.rank, Role: role}
	end := min(marked.position+2, len(g.Logs[marked.rank].Calls))
	for position := max(end-callsDrawn, 0); position < end; position++ {
		at := site{marked.rank, position}
		call := g.call(at)
		details := []string{stated(call.Count != job.Unknown, words.Count(call.Count, "element")), words.Clip(call.Type, 40),
			stated(call.Root != job.Unknown, fmt.Sprint("root ", call.Root)), words.Clip(call.Operator, 40), g.stateName(at)}
		drawn := spec.JobCall{
			Name:    opName(call) + " of " + groupName(g.Job, call.Group),
			Details: strings.Join(slices.DeleteFunc(details, func(text string) bool { return text == "" }), ", "),
			Source:  call.Stack.Source(),
			Fault:   at == marked,
		}
		if call.Stack != nil {
			for _, frame := range call.Stack.Frames[:min(len(call.Stack.Frames), framesDrawn)] {
				drawn.Frames = append(drawn.Frames, frame.String()+stated(frame.Function != "", " in "+words.Clip(frame.Function, 80)))
			}
		}
		log.Calls = append(log.Calls, drawn)
	}
	return log
}

func (g *graph) stateName(at site) string {
	switch {
	case !g.unfinished(at):
		return map[job.State]string{job.Issued: "made", job.Retired: "ended", job.Finished: "finished"}[g.call(at).State]
	case at.position >= g.reach[at.rank]:
		return "queued"
	}
	return "unfinished"
}
