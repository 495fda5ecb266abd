package render

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/tilecheck/tilecheck/internal/words"
)

const columns = 100

// page is text for a terminal.
type page struct{ strings.Builder }

func (p *page) line(text string) { p.WriteString(strings.TrimRight(text, " ") + "\n") }

// gap leaves a blank line, except at the top.
func (p *page) gap() {
	if p.Len() > 0 {
		p.line("")
	}
}

// wrap writes text from anywhere after a prefix, continuing under its own start.
func (p *page) wrap(prefix, text string) {
	for _, line := range wrapped(text, columns-cells(prefix)) {
		p.line(prefix + line)
		prefix = strings.Repeat(" ", cells(prefix))
	}
}

// wrapped makes text printable and breaks it, at spaces or commas where it can, into lines of at most limit cells.
func wrapped(text string, limit int) []string {
	var lines []string
	for rest := words.Printable(text); rest != ""; {
		end := len(fitting(rest, max(limit, 2)))
		if end < len(rest) {
			end = breakPoint(rest, end, limit)
		}
		lines, rest = append(lines, rest[:end]), strings.TrimLeft(rest[end:], " ")
	}
	return lines
}

// breakPoint says where to end a line that has room for text[:room]. That is the last space, unless it
// parts a JSON key from its value or starts a word too long for any line: then it is after the last comma.
func breakPoint(text string, room, limit int) int {
	space, comma := strings.LastIndexByte(text[:room+1], ' '), strings.LastIndexByte(text[:room], ',')
	if space > 0 {
		next := text[space+1:]
		wordFits := strings.Contains(fitting(next, limit+1), " ") || fitting(next, limit) == next
		afterKey := strings.HasSuffix(text[:space], `":`)
		if comma < 0 || !afterKey && (wordFits || comma < space) {
			return space
		}
	}
	if comma >= 0 {
		return comma + 1
	}
	return room
}

// fitting returns as much of text as takes up at most limit cells.
func fitting(text string, limit int) string {
	for offset, r := range text {
		limit -= runeCells(r)
		if limit < 0 {
			return text[:offset]
		}
	}
	return text
}

// cells is how many columns of a terminal printable text takes up.
func cells(text string) int {
	total := 0
	for _, r := range text {
		total += runeCells(r)
	}
	return total
}

func runeCells(r rune) int {
	if r <= unicode.MaxASCII {
		return 1
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1 // combining marks too: terminals differ on them, and a short line does no harm
}
