package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A stored figure may come from anywhere, so what is drawn of it is bounded here.
const (
	maxJobBoxes  = 24
	maxJobCells  = 1024
	maxJobLogs   = 4
	maxJobCalls  = 8
	maxJobFrames = 16
	// maxNumberedCells is how many cells can each show their rank. A culprit's always does.
	maxNumberedCells = 128
)

func (m *markup) job(figure *spec.JobFigure) {
	m.jobWaits(figure)
	m.jobRanks(figure)
	m.jobLogs(figure)
}

// roleClass is the style of a role, which a stored figure may have made up.
func roleClass(role spec.JobRole) string {
	if role == spec.JobCulprit || role == spec.JobNoLog || role == spec.JobWaiting {
		return "role-" + string(role)
	}
	return "role-none"
}

func (m *markup) jobWaits(figure *spec.JobFigure) {
	const lineHeight, mostLines = 18.0, 3
	boxes := atMost(figure.Boxes, maxJobBoxes)
	if len(boxes) == 0 {
		return
	}
	half := point{60, mostLines*lineHeight/2 + 6}
	for _, box := range boxes {
		for _, line := range atMost(box.Lines, mostLines) {
			half.x = max(half.x, textWidth(words.Clip(line, 40))/2+12)
		}
	}
	centre := func(box spec.JobBox) point {
		return point{float64(box.Column%maxJobBoxes) * (2*half.x + 24), float64(box.Row%maxJobBoxes) * (2*half.y + 40)}
	}
	var c canvas
	for _, box := range boxes {
		c.box("face "+roleClass(box.Role), centre(box), half)
		lines := atMost(box.Lines, mostLines)
		class := "rank"
		for i, line := range lines {
			c.label(class, centre(box).plus(point{0, (float64(i) - float64(len(lines)-1)/2) * lineHeight}), words.Clip(line, 40))
			class = ""
		}
	}
	for _, arrow := range atMost(figure.Arrows, 2*maxJobBoxes) {
		if min(arrow.From, arrow.To) >= 0 && max(arrow.From, arrow.To) < len(boxes) {
			from, to := boxes[arrow.From], boxes[arrow.To]
			class := ""
			if to.Role == spec.JobCulprit {
				class = "fault"
			}
			c.arrow(class, jobRoute(centre(from), centre(to), half, from.Row-to.Row))
		}
	}
	m.add(`<figure class="job-waits">`)
	m.drawing(&c, "Who waits for whom")
	m.add("<figcaption>Each arrow points to the ranks that are waited for.</figcaption></figure>\n")
}

// jobRoute leads from one box to another that is some rows above it, and round the side of any between them.
func jobRoute(from, to, half point, rows int) curve {
	switch {
	case rows == 1 || from.x != to.x:
		return straight(from.minus(point{0, half.y}), to.plus(point{0, half.y + 2}))
	case rows == -1:
		return straight(from.plus(point{40, half.y}), to.plus(point{40, -half.y - 2}))
	}
	side := point{math.Copysign(half.x+2, float64(rows)), 0}
	return bowed(from.minus(side), to.minus(side), 16*math.Abs(float64(rows)))
}

func (m *markup) jobRanks(figure *spec.JobFigure) {
	cells := atMost(figure.Cells, maxJobCells)
	class := "job-ranks"
	if len(cells) > maxNumberedCells {
		class += " dense"
	}
	m.add(`<figure><div class="%v">`, class)
	for i, role := range cells {
		name := fmt.Sprint(i * figure.PerCell)
		if figure.PerCell > 1 {
			name += fmt.Sprint("–", min((i+1)*figure.PerCell, figure.Ranks)-1)
		}
		shown := ""
		if len(cells) <= maxNumberedCells || role == spec.JobCulprit {
			shown = name
		}
		m.add(`<span class="%v" title="%v %v">%v</span>`, roleClass(role), name, role, shown)
	}
	m.add(`</div><figcaption>`)
	for _, key := range []struct {
		role    spec.JobRole
		meaning string
	}{{spec.JobCulprit, "culprit"}, {spec.JobWaiting, "waiting"}, {spec.JobNoLog, "no log"}, {"", "not waiting"}} {
		if slices.Contains(cells, key.role) {
			m.add(`<span class="key"><b class="%v">%v</b></span> `, roleClass(key.role), key.meaning)
		}
	}
	m.add("%v", words.Count(figure.Ranks, "rank"))
	if figure.PerCell > 1 {
		m.add(", %v to a cell", words.Number(figure.PerCell))
	}
	m.add(".</figcaption></figure>\n")
}

func (m *markup) jobLogs(figure *spec.JobFigure) {
	if len(figure.Logs) == 0 {
		return
	}
	m.add(`<figure><div class="job-logs">`)
	for _, log := range atMost(figure.Logs, maxJobLogs) {
		m.add(`<section><h4 class="%v">rank %v <span>%v</span></h4><ol>`, roleClass(log.Role), log.Rank, log.Role)
		for _, call := range atMost(log.Calls, maxJobCalls) {
			var class, open escaped
			if call.Fault {
				class = ` class="marked"`
				open = " open"
			}
			m.add(`<li%v><b>%v</b> <span class="aside">%v</span>`, class, call.Name, call.Details)
			if len(call.Frames) > 1 {
				m.add("<details%v><summary><code>%v</code></summary>", open, cmp.Or(call.Source, "stack"))
				for _, frame := range atMost(call.Frames, maxJobFrames) {
					m.add("<div>%v</div>", frame)
				}
				m.add("</details>")
			} else if call.Source != "" {
				m.add("<code>%v</code>", call.Source)
			}
			m.add("</li>")
		}
		m.add("</ol></section>")
	}
	m.add("</div><figcaption>The last calls of each rank, oldest first. The finding speaks of those with a bar.</figcaption></figure>\n")
}
