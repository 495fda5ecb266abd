package render

import (
	"strings"
	"unicode/utf8"

	"github.com/tilecheck/tilecheck/internal/words"
)

// command writes a shell command after a prefix, on as many lines as it needs. The lines paste into
// a shell as the same command.
func (p *page) command(prefix, command string) {
	const indent = "          "
	command = words.Printable(command)
	if cells(prefix+command) <= columns {
		p.line(prefix + command)
		return
	}
	line := prefix
	for i, word := range shellWords(command) {
		size := cells(word + ` \`)
		switch {
		case i == 0:
		case cells(line)+1+size <= columns:
			line += " "
		default:
			p.line(line + ` \`)
			line = indent[:min(len(indent), max(columns-size, 0))]
		}
		if cells(line)+size <= columns {
			line += word
		} else {
			line = p.longWord(line, word)
		}
	}
	p.line(line)
}

// longWord adds a word to a line, and returns the line on which it ends. The word goes on at the
// margin, because an indent would end it.
func (p *page) longWord(line, word string) string {
	used := cells(line)
	for quote := unquoted; word != ""; {
		piece, after := quote.next(word)
		if used+cells(piece+`'\`) > columns-1 {
			if quote == singleQuoted || quote == dollarQuoted {
				p.line(line + `'\`)
				line = string(quote)
			} else {
				p.line(line + `\`)
				line = ""
			}
			used = len(line)
		}
		line, used, word, quote = line+piece, used+cells(piece), word[len(piece):], after
	}
	return line
}

// shellWords splits a command at the spaces that are not quoted.
func shellWords(command string) []string {
	var found []string
	start := 0
	for at, quote := 0, unquoted; at < len(command); {
		piece, after := quote.next(command[at:])
		if piece == " " && quote == unquoted {
			found, start = append(found, command[start:at]), at+1
		}
		at, quote = at+len(piece), after
	}
	return append(found, command[start:])
}

// quoting is where a shell is in reading a word, named by what opened the quotation.
type quoting string

const (
	unquoted     quoting = ""
	singleQuoted quoting = "'"
	doubleQuoted quoting = `"`
	dollarQuoted quoting = "$'"
)

// next returns the first piece of text that must stay on one line, and the quoting after it.
func (q quoting) next(text string) (string, quoting) {
	_, size := utf8.DecodeRuneInString(text)
	switch {
	case text[0] == '\\' && q != singleQuoted:
		_, escaped := utf8.DecodeRuneInString(text[1:])
		if q == dollarQuoted {
			escaped = max(escaped, min(3, len(text[1:])-len(strings.TrimLeft(text[1:], "01234567"))))
		}
		return text[:1+escaped], q
	case q == unquoted:
		for _, opener := range []quoting{singleQuoted, doubleQuoted, dollarQuoted} {
			if strings.HasPrefix(text, string(opener)) {
				return string(opener), opener
			}
		}
	case text[0] == q[len(q)-1]:
		return text[:1], unquoted
	}
	return text[:size], q
}
