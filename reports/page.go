package reports

import (
	"strings"
	"unicode/utf8"

	"github.com/tilecheck/tilecheck/internal/words"
)

const columns = 100

// page is text for a terminal.
type page struct{ strings.Builder }

func (p *page) line(text string) { p.WriteString(strings.TrimRight(text, " ") + "\n") }

// wrap writes text from anywhere after a prefix, continuing under its own start.
func (p *page) wrap(prefix, text string) {
	indent := utf8.RuneCountInString(prefix)
	for rest := []rune(words.Printable(text)); len(rest) > 0; prefix = strings.Repeat(" ", indent) {
		end := min(len(rest), columns-indent)
		for space := end; end < len(rest) && space > 0; space-- {
			if rest[space] == ' ' {
				end = space
				break
			}
		}
		p.line(prefix + string(rest[:end]))
		for rest = rest[end:]; len(rest) > 0 && rest[0] == ' '; {
			rest = rest[1:]
		}
	}
}
