package reports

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

// wrapped makes text printable and breaks it, at spaces where it can, into lines of at most limit cells.
func wrapped(text string, limit int) []string {
	var lines []string
	for rest := words.Printable(text); rest != ""; {
		end := len(fitting(rest, max(limit, 2)))
		if end < len(rest) {
			if space := strings.LastIndexByte(rest[:end+1], ' '); space > 0 {
				end = space
			}
		}
		lines, rest = append(lines, rest[:end]), strings.TrimLeft(rest[end:], " ")
	}
	return lines
}

// fitting returns as much of text as takes up at most limit cells.
func fitting(text string, limit int) string {
	for offset, r := range text {
		if limit -= runeCells(r); limit < 0 {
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
