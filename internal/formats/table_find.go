package formats

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/tilecheck/tilecheck/internal/words"
)

const (
	// separators are tried in this order. A space comes last, because titles have them too.
	separators = ",;\t| "
	// maxTitleRows is how far down a table its header is looked for, not counting comments and blank lines.
	maxTitleRows = 100
	// maxTitleComments is how many comments are looked at, for a header that is written as one.
	maxTitleComments = 1000
)

// topLine is one of the first lines of a table that is not blank.
type topLine struct {
	text    []byte // without the # of a comment
	comment bool
	number  int
	offset  int
	end     int
}

// findTable looks for a header, then for one in a comment, as numpy.savetxt writes it, and then for
// two columns of numbers. It passes over a line only if that cannot be a header or a step.
func findTable(source Source) (table, error) {
	lines, err := topLines(source)
	if err != nil {
		return table{}, err
	}
	for i, line := range lines {
		if line.comment {
			continue
		}
		t, ok, err := header(source, lines[i:])
		if !ok {
			continue
		}
		for _, above := range lines[:i] {
			_, isPair := twoNumbers(above.text)
			if _, err := t.step(t.split(above.text)); !above.comment && (isPair || err == nil) {
				return t, source.Errorf(line.number, "a header follows what may be a step, on line %d", above.number)
			}
		}
		return t, err
	}
	for i := firstRow(lines) - 1; i >= 0; i-- {
		if t, ok, err := header(source, lines[i:]); ok {
			return t, err
		}
	}
	return unnamed(source, lines)
}

func topLines(source Source) ([]topLine, error) {
	var lines []topLine
	number, offset, rows := 0, 0, 0
	for text := range bytes.Lines(source.Text) {
		number++
		line := topLine{text: text, number: number, offset: offset, end: offset + len(text)}
		if offset = line.end; len(text) > maxRowBytes {
			return nil, source.Errorf(number, "%w", errLongRow)
		}
		if text[0] == '#' {
			if cells := fieldsOf(text); len(cells) != 2 || !isErrorCell(cells[0]) || !isNumber(cells[1]) {
				line.text, line.comment = text[1:], true
			}
		}
		if len(bytes.Trim(line.text, separators+"\r\n")) == 0 || line.comment && len(lines) >= maxTitleComments {
			continue
		}
		if lines = append(lines, line); !line.comment {
			if rows++; rows == maxTitleRows {
				break
			}
		}
	}
	return lines, nil
}

// firstRow returns how many comments come first.
func firstRow(lines []topLine) int {
	if i := slices.IndexFunc(lines, func(line topLine) bool { return !line.comment }); i >= 0 {
		return i
	}
	return len(lines)
}

// header reads the first of lines as a header, if it names a sender and a receiver.
func header(source Source, lines []topLine) (t table, ok bool, err error) {
	line := lines[0]
	var below []byte
	if i := firstRow(lines[1:]); 1+i < len(lines) {
		below = lines[1+i].text
	}
	for _, t.separator = range separators {
		row := t.split(line.text)
		senders, receivers := columnsNamed(row, senderNames), columnsNamed(row, receiverNames)
		if len(senders) == 0 || len(receivers) == 0 {
			continue
		}
		t.from, t.to, t.width, t.skipped, t.offset = senders[0], receivers[0], len(row), line.number, line.end
		// Words between spaces are a sentence, such as "from 0 to 3", unless numbers line up under them.
		if cells := t.split(below); t.separator == ' ' && filled(row) > 2 {
			if _, err := t.step(cells); err != nil || filled(cells) != filled(row) {
				continue
			}
		}
		if len(senders)+len(receivers) > 2 {
			return t, true, source.Errorf(line.number, "more than one column names the sender or the receiver")
		}
		// A comment that is just the two names need not separate them as the rows do.
		if pair, isPair := twoNumbers(below); isPair && line.comment && filled(row) == 2 {
			t.separator = pair.separator
		}
		return t, true, nil
	}
	return t, false, nil
}

// unnamed finds two columns of numbers, which are the sender and then the receiver.
func unnamed(source Source, lines []topLine) (table, error) {
	const advice = "name the columns from/to, src/dst, source/target or sender/receiver, or give just two columns of ranks"
	for i, line := range lines {
		t, ok := twoNumbers(line.text)
		if !ok || line.comment {
			continue
		}
		for _, above := range lines[:i] {
			if !t.mayMatter(above) {
				continue
			}
			_, err := t.step(t.split(above.text))
			if err != nil && !above.comment && slices.ContainsFunc(fieldsOf(above.text), isNumber) {
				return t, source.Errorf(above.number, "%w (if this line is a title, start it with #)", err)
			}
			return t, source.Errorf(above.number, "cannot tell whether this line is a title or a header: "+advice)
		}
		t.skipped, t.offset = line.number-1, line.offset
		return t, nil
	}
	number := 1
	if i := firstRow(lines); i < len(lines) {
		number = lines[i].number
	}
	return table{}, source.Errorf(number, "cannot tell the sender from the receiver: "+advice)
}

func twoNumbers(line []byte) (table, bool) {
	t := table{from: 0, to: 1, width: 2}
	for _, t.separator = range separators {
		if row := t.split(line); filled(row) == 2 && isNumber(row[0]) && isNumber(row[1]) {
			return t, true
		}
	}
	return t, false
}

// mayMatter reports whether a line above unnamed columns could be a damaged step, or could say that
// the receiver comes first.
func (t table) mayMatter(line topLine) bool {
	names := strings.FieldsFunc(strings.ToLower(string(line.text)), func(r rune) bool { return !unicode.IsLetter(r) })
	if senders, receivers := columnsNamed(names, senderNames), columnsNamed(names, receiverNames); len(senders) > 0 &&
		len(receivers) > 0 && receivers[0] < senders[0] && (names[receivers[0]] != "to" || len(names) < 5) {
		return true
	}
	cells := filled(t.split(line.text))
	switch {
	case line.comment:
		return t.separator != ' ' && cells == 2 && len(names) == 2 && len(fieldsOf(line.text)) == 2
	case isRowOfNumbers(line.text):
		return true
	case t.separator == ' ':
		return cells == 2
	}
	return cells > 1
}

// fieldsOf splits a line at every separator at once.
func fieldsOf(line []byte) []string {
	return strings.FieldsFunc(string(line), func(r rune) bool { return strings.ContainsRune(separators+"\"\r\n", r) })
}

// isRowOfNumbers reports whether a line starts as a row of numbers does and has no word near its start.
func isRowOfNumbers(line []byte) bool {
	cells := fieldsOf(line[:min(len(line), 200)])
	return len(cells) > 0 && isNumber(cells[0]) && !slices.ContainsFunc(cells, func(cell string) bool {
		return !isNumber(cell) && strings.ContainsFunc(cell, unicode.IsLetter)
	})
}

func columnsNamed(row, names []string) []int {
	var columns []int
	for i, cell := range row {
		if slices.Contains(names, words.Fold(cell)) {
			columns = append(columns, i)
		}
	}
	return columns
}
