package render

import (
	"cmp"
	"io"

	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// WriteHTML writes one page: the value, its properties and the grid of its offsets. A claim that is wrong
// comes first, with its wrong offsets marked.
func (d Layout) WriteHTML(w io.Writer) error {
	title := cmp.Or(d.result, "The operation is refused")
	var m markup
	m.add("<header><h1><code>%v</code></h1></header>\n", title)
	m.notes(d.Notes)
	if d.Claim != nil {
		d.writeClaim(&m)
	}
	if d.layout != nil {
		m.add("<article>")
		m.offsets([]spec.OffsetGrid{d.offsetGrid()})
		facts := d.facts()
		if d.padded != nil {
			facts = append(facts, fact{"padding", d.padding()})
		}
		m.add("<dl>")
		m.facts(facts)
		m.add("</dl></article>\n")
	}
	_, err := io.WriteString(w, document(title, &m))
	return err
}

func (d Layout) writeClaim(m *markup) {
	if d.Claim.Right {
		m.add("<article><h3>%v <code>%v</code> is right</h3></article>\n", badge(spec.Holds), d.Claim.Answer)
		return
	}
	m.add(`<article><h3>%v <code>%v</code> is wrong</h3><ul class="causes"><li>%v</li></ul>`,
		badge(spec.Violated), d.Claim.Answer, d.Claim.Why)
	claimed, err := layout.Parse(d.Claim.Answer)
	switch {
	case err != nil: // it is a coordinate
	case d.layout != nil:
		m.offsets([]spec.OffsetGrid{figure.OffsetsOf(claimed).Against("the claimed offsets", figure.OffsetsOf(*d.layout))})
	case d.Refused != nil:
		if call := figure.LayoutCall(*d.Refused, layout.Answer{Result: d.Claim.Answer}); call != nil {
			m.figure(call)
		}
	}
	m.add("</article>\n")
}

// offsetGrid marks padding, and each offset that is known to be given more than once.
func (d Layout) offsetGrid() spec.OffsetGrid {
	times := map[int]int{}
	if d.collision != nil {
		times[d.collision.Offset] = 2
	}
	if d.collision != nil && d.layout.Size() <= layout.MaxListed {
		for offset := range d.layout.Offsets() {
			times[offset]++
		}
	}
	title := "its offsets, with the first mode down the side"
	if d.tile != nil {
		title = "its ranks, with the last dimension across"
	} else if len(d.layout.Parts()) == 1 {
		title = "its offsets"
	}
	return d.arrangement().Grid(title, 0, func(index int) spec.OffsetCell {
		offset, _ := d.layout.Offset(index) // the grid holds only indices of the layout
		cell := spec.OffsetCell{Offset: d.start + offset}
		if times[offset] > 1 {
			cell.Mark = spec.OffsetRepeated
		} else if d.padded != nil && d.padded.IsPadding(offset) {
			cell.Mark = spec.OffsetPadding
		}
		return cell
	})
}
