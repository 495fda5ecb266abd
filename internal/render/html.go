package render

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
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
	maxShownNotes  = 20
)

// reportPage is a report being written as HTML.
type reportPage struct {
	markup
	Report
	// carded holds the positions of the results that have a card to link to.
	carded   map[int]bool
	pictured *spec.Figure
}

// WriteHTML writes the report as one page.
func (r Report) WriteHTML(w io.Writer) error {
	p := reportPage{Report: r, carded: map[int]bool{}}
	p.banner()
	p.cards("Violations", failureBudget, func(result spec.Result) bool { return result.Verdict == spec.Violated })
	p.cards("Cannot tell", failureBudget, func(result spec.Result) bool {
		return failed(result) && result.Verdict != spec.Violated
	})
	p.lawTable()
	p.cards("Tempting claims, refuted", pageBudget, func(result spec.Result) bool { return result.Verdict == spec.Refuted })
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
		badge(p.Verdict), p.summary(), about)
	for _, headline := range p.headlines() {
		p.add("<p class=\"headline\">%v</p>\n", headline)
	}
	p.notes(p.Notes)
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

// cards gives a card to each chosen result, but for those that follow from another, which its card names.
func (p *reportPage) cards(title string, budget int, chosen func(spec.Result) bool) {
	type cause struct {
		law     spec.Law
		subject string
	}
	causes, followers := map[cause]bool{}, map[cause][]spec.Law{}
	for _, result := range p.Results {
		if chosen(result) && result.Follows == "" {
			causes[cause{result.Law, result.Subject}] = true
		}
	}
	var own []int
	for i, result := range p.Results {
		switch blamed := (cause{result.Follows, result.Subject}); {
		case !chosen(result):
		case result.Follows != "" && causes[blamed]:
			followers[blamed] = append(followers[blamed], result.Law)
		default:
			own = append(own, i)
		}
	}
	if len(own) > 0 {
		p.add("<h2>%v</h2>\n", title)
	}
	for n, i := range own {
		result := p.Results[i]
		if !p.within(budget, p.card(i, followers[cause{result.Law, result.Subject}])) {
			p.leftOut(len(own)-n, "more result")
			return
		}
		p.carded[i] = true
	}
}

func (p *reportPage) card(position int, followers []spec.Law) *markup {
	result, m := p.Results[position], &markup{}
	m.add(`<article id="r%v"><h3>%v <code>%v</code> <span class="subject">%v</span></h3>`,
		position, badge(result.Verdict), result.Law, result.Subject)
	m.add(`<p class="statement">%v</p><ul class="causes">`, result.Law.Statement())
	found := causes(result)
	for _, cause := range found[:min(len(found), maxShownCauses)] {
		m.add("<li>%v</li>", cause)
	}
	m.add("</ul>\n")
	m.leftOut(len(found)-maxShownCauses, "more finding")
	if result.Figure != nil {
		p.picture(m, result.Figure)
	}
	m.add("<dl>")
	for _, row := range [][2]string{
		{"also breaks", words.List(followers, len(followers))}, {"evidence", evidence(result)}, {"measured", measures(result)},
	} {
		if row[1] != "" {
			m.add("<dt>%v</dt><dd>%v</dd>", row[0], row[1])
		}
	}
	if len([]rune(result.Replay)) > maxShownChars {
		m.add("<dt>replay</dt><dd>The command is too long for this page; the JSON report has it.</dd>")
	} else if result.Replay != "" {
		m.add(`<dt>replay</dt><dd><pre class="command">%v</pre></dd>`, result.Replay)
	}
	if program := result.Reproducer; program != nil {
		m.add("<dt>program</dt><dd><details><summary>%v</summary><pre>", program.Name)
		for line := range strings.SplitSeq(program.Text, "\n") {
			m.add("%v\n", line)
		}
		m.add("</pre></details></dd>")
	}
	m.add("</dl>")
	if text := counterexample(result); text != "" {
		m.add("<details><summary>counterexample</summary><pre>%v</pre></details>", text)
	}
	m.add("</article>\n")
	return m
}

// picture draws a card's figure, unless the card above has the same one or the page has no room.
func (p *reportPage) picture(card *markup, figure *spec.Figure) {
	if reflect.DeepEqual(figure, p.pictured) {
		card.add("<p class=\"aside\">The picture above shows this too.</p>\n")
		return
	}
	var drawn markup
	if p.Len() < figureBudget {
		drawn.figure(figure)
	}
	p.pictured = figure
	if !card.within(figureBudget-p.Len(), &drawn) {
		p.pictured = nil
		card.add("<p class=\"aside\">The page has no room for this picture.</p>\n")
	}
}

func (p *reportPage) lawTable() {
	if len(p.Results) == 0 {
		return
	}
	p.add(`<h2>Every law</h2><div class="table"><table><thead><tr><th>verdict</th><th>law</th><th>evidence</th>` +
		"<th class=\"count\">cases</th></tr></thead><tbody>\n")
	shown := 0
	for shown < len(p.Results) && p.within(tableBudget, p.lawRow(shown)) {
		shown++
	}
	p.add("</tbody></table></div>\n")
	p.leftOut(len(p.Results)-shown, "more result")
}

func (p *reportPage) lawRow(position int) *markup {
	result, m := p.Results[position], &markup{}
	if position == 0 || heading(result) != heading(p.Results[position-1]) {
		m.add(`<tr class="group"><th colspan="4">%v <span class="aside">%v</span></th></tr>`, result.Subject,
			strings.TrimLeft(strings.TrimPrefix(heading(result), result.Subject), ":, "))
	}
	m.add("<tr><td>%v</td><td>", badge(result.Verdict))
	if p.carded[position] || result.Verdict == spec.Refuted {
		m.add(`<a href="#r%v"><code>%v</code></a>`, position, result.Law)
	} else {
		m.add("<code>%v</code>", result.Law)
	}
	m.add(` <span class="statement">%v</span>`, result.Law.Statement())
	if !p.carded[position] && result.Verdict != spec.Refuted {
		for _, remark := range []string{words.Clip(result.Message, 1000), measures(result)} {
			if remark != "" {
				m.add(`<div class="remark">%v</div>`, remark)
			}
		}
	}
	m.add("</td><td>%v</td><td class=\"count\">%v</td></tr>\n", result.Evidence, words.Number(result.Cases))
	return m
}

func (p *reportPage) classTable() {
	if len(p.Classes) == 0 {
		return
	}
	p.add(`<h2>Classes of case</h2><p class="aside">How often the generators reached each kind of case.</p>` +
		`<ul class="classes">`)
	left := len(p.Classes)
	for _, class := range slices.Sorted(maps.Keys(p.Classes)) {
		var row markup
		if count := p.Classes[class]; count > 0 {
			row.add("<li>%v <span>%v</span></li>\n", class, words.Number(count))
		} else {
			row.add("<li>%v <strong>never reached</strong></li>\n", class)
		}
		if p.within(pageBudget, &row) {
			left--
		}
	}
	p.add("</ul>\n")
	p.leftOut(left, "more row")
}
