package render

import "github.com/tilecheck/tilecheck/spec"

// figure draws each part of a counterexample that is there.
func (m *markup) figure(figure *spec.Figure) {
	if figure.Grid != nil {
		m.grid(figure.Grid)
	}
	if len(figure.Offsets) > 0 {
		m.offsets(figure.Offsets)
	}
	if len(figure.Waits) > 0 {
		m.waits(figure)
	}
	if len(figure.Sequence) > 0 {
		m.sequence(figure.Sequence, figure.OmittedMoments)
	}
	if figure.Job != nil {
		m.job(figure.Job)
	}
	if figure.History != "" {
		m.timeline(figure.Sequence)
		m.history(figure.History)
	}
}

// key explains a mark, in a caption.
func (m *markup) key(class, word, meaning string) {
	m.add(`<span class="key"><b class="%v">%v</b> %v</span> `, class, word, meaning)
}

func atMost[T any](items []T, limit int) []T { return items[:min(len(items), limit)] }
