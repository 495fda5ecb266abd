package render

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxSequenceRows = 120
	maxLifelines    = 10
	maxDrawnWaits   = 12
	maxHistoryBytes = 600 << 10
)

// figure draws each part of a counterexample that is there.
func (m *markup) figure(figure *spec.Figure) {
	if figure.Grid != nil {
		m.grid(figure.Grid)
	}
	if len(figure.Waits) > 0 {
		m.waits(figure.Waits)
	}
	if len(figure.Sequence) > 0 {
		m.sequence(figure.Sequence)
	}
	if figure.Job != nil {
		m.job(figure.Job)
	}
	if figure.History != "" {
		m.history(figure.History)
	}
}

// lifelinesOf picks the ranks that get a lifeline of their own: those at fault, then those that act last.
func lifelinesOf(moments []spec.Moment) (lifelines []model.Rank, others bool) {
	for _, faultsOnly := range []bool{true, false} {
		for _, moment := range slices.Backward(moments) {
			for _, rank := range []*model.Rank{&moment.Rank, moment.To} {
				switch {
				case rank == nil || faultsOnly && !moment.Fault || slices.Contains(lifelines, *rank):
				case len(lifelines) < maxLifelines:
					lifelines = append(lifelines, *rank)
				default:
					others = true
				}
			}
		}
	}
	slices.Sort(lifelines)
	return lifelines, others
}

// callerOf returns the name of the process outside a mesh that a rank stands for, if it does.
func callerOf(moments []spec.Moment, rank model.Rank) string {
	for _, moment := range moments {
		if moment.Rank == rank {
			return moment.Caller
		}
		if moment.To != nil && *moment.To == rank {
			return moment.ToCaller
		}
	}
	return ""
}

// sequence draws a run: a lifeline for each rank, time going down, and each moment in words at the side.
func (m *markup) sequence(sequence []spec.Moment) {
	moments, before := aroundFault(sequence, maxSequenceRows)
	lifelines, others := lifelinesOf(moments)
	var names []string
	pitch := min(110, 400/float64(len(lifelines)))
	for _, rank := range lifelines {
		names = append(names, fmt.Sprint(rank))
		if len(lifelines) <= 6 {
			names[len(names)-1] = fmt.Sprint("rank ", rank)
		}
		if caller := callerOf(moments, rank); caller != "" {
			names[len(names)-1] = caller
		}
	}
	if others {
		names = append(names, "rest")
	}
	for _, name := range names {
		pitch = max(pitch, textWidth(name)+24)
	}
	laneOf := func(rank model.Rank) float64 {
		if i := slices.Index(lifelines, rank); i >= 0 {
			return float64(i) * pitch
		}
		return float64(len(lifelines)) * pitch
	}
	const lineHeight, padding = 17, 5
	left, textAt := -pitch/2-36, (float64(len(names))-0.5)*pitch+8
	room := max(44, int((900-textAt+left)/charWidth))
	var c, bands, rows canvas
	y := 20.0
	for i, moment := range moments {
		class, text := "", moment.Label
		if others {
			text = tell(moment)
		}
		if moment.Fault {
			class, text = "fault", "✕ "+text
		}
		lines := wrapped(words.Clip(text, 3*room), room)
		height, at := float64(max(len(lines), 1))*lineHeight+2*padding, point{laneOf(moment.Rank), y + padding + lineHeight/2}
		if right := textAt + float64(room)*charWidth; moment.Fault {
			bands.box("band", point{(left + right) / 2, y + height/2}, point{(right - left) / 2, height/2 - 1})
		}
		rows.label("small", point{left + 16, at.y}, fmt.Sprint(before+i+1))
		rows.box("dot "+class, at, point{4, 4})
		if moment.To != nil && laneOf(*moment.To) != at.x {
			rows.arrow(class, straight(at, point{laneOf(*moment.To), at.y}))
		}
		for j, line := range lines {
			rows.labelFrom(class, point{textAt, at.y + float64(j)*lineHeight}, line)
		}
		y += height
	}
	c.overlay(&bands)
	for i, name := range names {
		head := point{float64(i) * pitch, 0}
		c.line("lane", head, point{head.x, y})
		c.box("face", head, point{textWidth(name)/2 + 8, 13})
		c.label("", head, name)
	}
	c.overlay(&rows)
	caption := "Time goes down."
	if len(moments) < len(sequence) {
		caption += fmt.Sprintf(" Steps %d to %d of %s are drawn.", before+1, before+len(moments), words.Number(len(sequence)))
	}
	m.add(`<figure class="sequence">`)
	m.drawing(&c, "A sequence diagram of the run")
	m.add("<figcaption>%v</figcaption></figure>\n", caption)
}

// history shows porcupine's page, which needs scripts, in a frame that cannot reach the page around it.
func (m *markup) history(page string) {
	// Porcupine measures its text as it draws, and a sandboxed frame may start before it has been laid out.
	if at := strings.LastIndex(page, "render(data)"); at >= 0 {
		page = page[:at] + ";(function draw() { document.body.offsetWidth ? render(data) : setTimeout(draw, 20) })()" +
			page[at+len("render(data)"):]
	}
	page = html.EscapeString(page)
	if len(page) > maxHistoryBytes {
		m.add("<p class=\"aside\">Porcupine's view of the history is too large for this page; the JSON report has it.</p>\n")
		return
	}
	m.add(`<figure class="history"><iframe sandbox="allow-scripts" title="Porcupine's view of the history" srcdoc="%v">`+
		"</iframe><figcaption>Porcupine's view of the history. It needs scripts; the account above does not."+
		"</figcaption></figure>\n", escaped(page))
}
