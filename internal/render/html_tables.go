package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

func (p *reportPage) lawTable() {
	if len(p.Results) == 0 {
		return
	}
	p.add("<h2>Every law</h2>\n")
	p.evidenceKey()
	p.add(`<div class="laws"><table><thead><tr><th>verdict</th><th>law</th><th>evidence</th>` +
		"<th class=\"count\">cases</th></tr></thead><tbody>\n")
	shown := 0
	for shown < len(p.Results) && p.within(tableBudget, p.lawRow(shown)) {
		shown++
	}
	p.add("</tbody></table></div>\n")
	p.leftOut(len(p.Results)-shown, "more result")
}

// evidenceKey says what each kind of evidence in the report means, strongest first.
func (p *reportPage) evidenceKey() {
	p.add(`<dl class="evidence">`)
	for _, kind := range []fact{
		{string(spec.Proved), "by a theorem that a proof assistant has checked, as far as the stated bound"},
		{string(spec.Exhaustive), "on every case within the stated bound, and no further"},
		{string(spec.Sampled), "on random cases drawn from the seed, so a rare fault may be missed"},
		{string(spec.Observed), "on the one file, run or case that is named"},
	} {
		if slices.ContainsFunc(p.Results, func(result spec.Result) bool { return string(result.Evidence) == kind.name }) {
			p.facts([]fact{kind})
		}
	}
	p.add("</dl>\n")
}

func (p *reportPage) lawRow(position int) *markup {
	result, m := p.Results[position], &markup{}
	measured := measures(result)
	if position == 0 || heading(result) != heading(p.Results[position-1]) {
		m.add(`<tr class="group"><th colspan="4">%v <span class="aside">%v</span></th></tr>`, result.Subject,
			strings.TrimLeft(strings.TrimPrefix(heading(result), result.Subject), ":, "))
	} else if measured == measures(p.Results[position-1]) {
		measured = ""
	}
	m.add("<tr><td>%v</td><td><code>%v</code>", badge(result.Verdict), result.Law)
	m.add(` <span class="statement">%v</span>`, result.Law.Statement())
	if !p.carded[position] && result.Verdict != spec.Refuted {
		for _, remark := range []string{words.Clip(result.Message, 1000), measured} {
			if remark != "" {
				m.add(`<div class="remark">%v</div>`, remark)
			}
		}
	}
	if result.Verdict == spec.Skipped {
		m.add("</td><td></td><td></td></tr>\n")
	} else {
		m.add("</td><td>%v</td><td class=\"count\">%v</td></tr>\n", result.Evidence, words.Number(result.Cases))
	}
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
