package render

// This file fits wide pictures to narrow windows, without a script.

// The room for a picture, in pixels. page.css has a rule for each of the last two.
const (
	phoneRoom  = 350
	tabletRoom = 620
	deskRoom   = 900
)

// scroller opens the element that holds a picture of some width. If it may have to scroll, Tab stops at it.
func (m *markup) scroller(width float64, description string) {
	if width <= phoneRoom {
		m.add(`<div class="drawing">`)
	} else {
		m.add(`<div class="drawing" tabindex="0" role="group" aria-label="%v">`, description)
	}
}

// closeUp adds a picture of the faults alone, for windows in which a whole picture of some width may not fit.
func (m *markup) closeUp(wholeWidth float64, part *markup) {
	shownIn := "any-window"
	switch {
	case wholeWidth <= phoneRoom:
		return
	case wholeWidth <= tabletRoom:
		shownIn = "below-tablet"
	case wholeWidth <= deskRoom:
		shownIn = "below-desk"
	}
	m.add(`<div class="close-up %v"><p class="aside">Where it goes wrong:</p>%v<p class="aside">The wider picture:</p></div>`,
		shownIn, part.escaped())
}
