package render

import (
	_ "embed"
	"html"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxTimelineRows = 12
	maxHistoryBytes = 600 << 10
)

// timeline draws the moments at fault as bars on the shared clock, where two or more have times.
// An end that is not known runs off the edge.
func (m *markup) timeline(sequence []spec.Moment) {
	faults := atMost(slices.DeleteFunc(slices.Clone(sequence), func(moment spec.Moment) bool {
		return !moment.Fault || moment.Begin == nil && moment.End == nil
	}), maxTimelineRows)
	if len(faults) < 2 {
		return
	}
	var times []int64
	for _, moment := range faults {
		for _, time := range []*int64{moment.Begin, moment.End} {
			if time != nil {
				times = append(times, *time)
			}
		}
	}
	times = slices.Compact(slices.Sorted(slices.Values(times)))
	percent := func(time *int64, unknown float64) float64 {
		if time == nil {
			return unknown
		}
		return 100 * (float64(slices.Index(times, *time)) + 0.5) / float64(len(times))
	}
	m.add(`<figure class="timeline">`)
	for _, moment := range faults {
		left, right := percent(moment.Begin, 0), percent(moment.End, 100)
		m.add(`<p>%v</p><div class="track"><b style="left:%v%%;width:%v%%"></b></div>`,
			words.Clip(tell(moment), maxMomentChars), left, max(right-left, 0))
	}
	m.add("<figcaption>The same faults on the shared clock, which runs to the right and is not to scale. " +
		"Each event takes effect somewhere within its bar.</figcaption></figure>\n")
}

// historyStyle gives porcupine's page the colours of the page around it.
//
//go:embed history.css
var historyStyle string

// historyStart takes the place of porcupine's call to draw. It measures its text as it draws, so it has to wait
// until its frame is laid out.
const historyStart = `;new ResizeObserver((_, observer) => {
  if (!document.body.offsetWidth) return
  observer.disconnect()
  render(data)
  document.querySelector('#canvas').tabIndex = 0
}).observe(document.body)`

// history shows porcupine's page, which needs scripts, in a frame that cannot reach the page around it.
func (m *markup) history(page string) {
	if at := strings.LastIndex(page, "render(data)"); at >= 0 {
		page = page[:at] + historyStart + page[at+len("render(data)"):]
	}
	page = html.EscapeString(strings.Replace(page, "</style>", historyStyle+"</style>", 1))
	if len(page) > maxHistoryBytes {
		m.add("<p class=\"aside\">Porcupine's view of the history is too large for this page; the JSON report has it.</p>\n")
		return
	}
	m.add(`<figure class="history"><details><summary>Porcupine's view of the history</summary>`+
		`<iframe tabindex="0" sandbox="allow-scripts" title="Porcupine's page" srcdoc="%v"></iframe>`+
		`<p class="aside">Time runs to the right, and the frame scrolls. The rows are porcupine's clients, `+
		"numbered as they appear and not by rank. "+
		"Grey marks are an order that is legal so far, and red ones the steps that cannot come next. "+
		"Point at a box for its event. This view needs scripts.</p></details></figure>\n", escaped(page))
}
