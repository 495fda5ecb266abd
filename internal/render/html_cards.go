package render

import (
	"reflect"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// cards gives a card to each chosen result, but for those that follow from another, which its card names.
func (p *reportPage) cards(heading escaped, budget int, chosen func(spec.Result) bool) {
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
		p.add("%v", heading)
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
	m.add(`<article><h3>%v <code>%v</code> <span class="subject">%v</span></h3>`,
		badge(result.Verdict), result.Law, result.Subject)
	m.add(`<p class="statement">%v</p>`, result.Law.Statement())
	exchange := m.findings(result)
	if result.Figure != nil {
		p.picture(m, result.Figure)
	}
	m.add("<dl>")
	m.exchange(exchange)
	m.facts([]fact{
		{"also breaks", words.List(followers, len(followers))}, {"evidence", evidence(result)}, {"measured", measures(result)},
	})
	m.replay(result.Replay)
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

// findings lists a result's causes. It returns the findings that only quote what went to or came from a process.
func (m *markup) findings(result spec.Result) (exchange spec.Findings) {
	var own spec.Findings
	for _, finding := range result.Findings {
		if finding.Kind == "request" || finding.Kind == "reply" || finding.Kind == "stderr" {
			exchange = append(exchange, finding)
		} else {
			own = append(own, finding)
		}
	}
	result.Findings = own
	found := causes(result)
	m.add(`<ul class="causes">`)
	for _, cause := range atMost(found, maxShownCauses) {
		m.cause(cause)
	}
	m.add("</ul>\n")
	m.leftOut(len(found)-maxShownCauses, "more finding")
	return exchange
}

// cause is an item of a list, with any JSON object in it set as code.
func (m *markup) cause(text string) {
	text = words.Clip(text, maxShownChars)
	begin, end := strings.Index(text, `{"`), strings.LastIndex(text, "}")+1
	if begin < 0 || end < begin {
		m.add("<li>%v</li>", text)
	} else {
		m.add("<li>%v<code>%v</code>%v</li>", text[:begin], text[begin:end], text[end:])
	}
}

// exchange shows a request, its reply and the lines of standard error, each as a block of code.
func (m *markup) exchange(quotes spec.Findings) {
	quotes = atMost(quotes, maxShownQuotes)
	for i, quote := range quotes {
		if i == 0 || quotes[i-1].Kind != quote.Kind {
			m.add(`<dt>%v</dt><dd><pre class="%v">`, quote.Kind, quote.Kind)
		}
		m.add("%v\n", strings.TrimPrefix(quote.Message, string(quote.Kind)+": "))
		if i == len(quotes)-1 || quotes[i+1].Kind != quote.Kind {
			m.add("</pre></dd>")
		}
	}
}

// facts adds those that have a value to a list of definitions.
func (m *markup) facts(facts []fact) {
	for _, fact := range facts {
		if fact.value != "" {
			m.add("<dt>%v</dt><dd>%v</dd>", fact.name, fact.value)
		}
	}
}

// replay puts a command in a text box, which Tab reaches and in which "select all" takes the command alone.
func (m *markup) replay(command string) {
	const charsPerRow = 80 // for a browser that cannot size the box to its text
	if len([]rune(command)) > maxShownChars {
		m.add("<dt>replay</dt><dd>The command is too long for this page; the JSON report has it.</dd>")
	} else if command != "" {
		m.add(`<dt>replay</dt><dd><textarea class="command" readonly aria-label="replay command" rows="%v">%v</textarea></dd>`,
			1+len(command)/charsPerRow, command)
	}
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
