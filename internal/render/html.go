package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// The page stays under 2 MB whatever the report holds: each part stops, and counts what it leaves
// out, when the page has grown to its budget.
const (
	figureBudget  = 1_000_000
	failureBudget = 1_350_000
	tableBudget   = 1_750_000
	pageBudget    = 1_900_000

	maxShownCauses = 24
	maxShownQuotes = 60
	maxShownNotes  = 20
)

// reportPage is a report being written as HTML.
type reportPage struct {
	markup
	Report
	// carded holds the positions of the results that have a card.
	carded   map[int]bool
	pictured *spec.Figure
}

const refutedHeading = `<h2>Known-false claims, refuted as expected</h2>
<p class="aside">None of these is a failure. Each is a claim that sounds right and is not, with the case that shows it.</p>
`

// WriteHTML writes the report as one page. It has no links: in a frame's srcdoc, as in a notebook, a link to
// a part of the page would load the page around the frame.
func (r Report) WriteHTML(w io.Writer) error {
	p := reportPage{Report: r, carded: map[int]bool{}}
	p.banner()
	p.cards("<h2>Violations</h2>\n", failureBudget, func(result spec.Result) bool { return result.Verdict == spec.Violated })
	p.cards("<h2>Cannot tell</h2>\n", failureBudget, func(result spec.Result) bool {
		return failed(result) && result.Verdict != spec.Violated
	})
	p.lawTable()
	p.cards(refutedHeading, pageBudget, func(result spec.Result) bool { return result.Verdict == spec.Refuted })
	p.classTable()
	_, err := io.WriteString(w, document(verdictWord(r.Verdict)+": "+r.title(), &p.markup))
	return err
}

// badge shows a verdict by a sign and a word as well as a colour.
func badge(verdict spec.Verdict) escaped {
	signs := map[spec.Verdict]string{spec.Holds: "✓", spec.Violated: "✕", spec.Refuted: "≠", spec.Skipped: "–"}
	sign, known := signs[verdict]
	class := verdict
	if !known {
		sign, class = "?", spec.Inconclusive
	}
	var m markup
	m.add(`<span class="badge %v">%v %v</span>`, class, sign, words.Clip(verdictWord(verdict), 20))
	return m.escaped()
}

func (p *reportPage) banner() {
	about := fmt.Sprint(p.title(), " · seed ", p.Seed)
	if p.Shard != "" {
		about += " · only shard " + p.Shard
	}
	p.add("<header><h1>%v</h1><p><strong>%v</strong><span class=\"aside\">%v</span></p></header>\n",
		badge(p.Verdict), p.tally(), about)
	for _, headline := range p.headlines() {
		p.add("<p class=\"headline\">%v</p>\n", headline)
	}
	p.notes(p.Notes)
}

// tally counts the results of each verdict.
func (p *reportPage) tally() string {
	counts := p.verdictCounts()
	var parts []string
	for _, kind := range []struct {
		verdict      spec.Verdict
		one, several string
	}{
		{spec.Violated, "violated", "violated"}, {spec.Inconclusive, "cannot tell", "cannot tell"},
		{spec.Holds, "holds", "hold"}, {spec.Skipped, "skipped", "skipped"},
		{spec.Refuted, "known-false claim, refuted as expected", "known-false claims, refuted as expected"},
	} {
		if count := counts[kind.verdict]; count == 1 {
			parts = append(parts, "1 "+kind.one)
		} else if count > 1 {
			parts = append(parts, words.Number(count)+" "+kind.several)
		}
	}
	return cmp.Or(strings.Join(parts, " · "), "nothing was checked")
}

func (m *markup) notes(notes []string) {
	for _, note := range notes[:min(len(notes), maxShownNotes)] {
		m.add("<p class=\"note\">%v</p>\n", words.Clip(note, 1000))
	}
	m.leftOut(len(notes)-maxShownNotes, "more note")
}

func (m *markup) leftOut(count int, noun string) {
	if count > 0 {
		m.add("<p class=\"aside\">Not shown: %v. The JSON report has everything.</p>\n", words.Count(count, noun))
	}
}

// within adds a part unless that would take the page past a budget.
func (m *markup) within(budget int, part *markup) bool {
	fits := m.Len()+part.Len() <= budget
	if fits {
		m.add("%v", part.escaped())
	}
	return fits
}
