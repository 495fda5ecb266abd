package tablefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Advice says how to write a table that can be read.
const Advice = "to have a table of steps read, " + namingAdvice

const namingAdvice = "name the columns from/to, src/dst, source/target or sender/receiver, or give just two columns of ranks"

var errNoTable = errors.New("cannot tell the sender from the receiver: " + namingAdvice)

// findUnnamed finds two columns of numbers, which are the sender and then the receiver.
func findUnnamed(source files.Source, lines []topLine) (table, error) {
	for i, line := range lines {
		t, isPair := twoNumbers(line.text)
		if !isPair || line.comment {
			continue
		}
		for _, above := range lines[:i] {
			if err := t.refuseAsTitle(above); err != nil {
				return t, source.Errorf(above.number, "%w", err)
			}
		}
		t.skipped = line.number - 1
		t.offset = line.offset
		return t, nil
	}
	number := 1
	if i := leadingComments(lines); i < len(lines) {
		number = lines[i].number
	}
	return table{}, source.Errorf(number, "%w", errNoTable)
}

// twoNumbers returns the table of which a line is a row, if the line is two numbers.
func twoNumbers(line []byte) (table, bool) {
	for _, separator := range files.Separators {
		t := table{separator: separator, from: 0, to: 1, width: 2}
		row := t.split(line)
		if filled(row) == 2 && files.IsNumber(row[0]) && files.IsNumber(row[1]) {
			return t, true
		}
	}
	return table{}, false
}

// refuseAsTitle returns nil for a line above the columns that can safely be passed over.
func (t table) refuseAsTitle(line topLine) error {
	if !putsReceiverFirst(line) && !t.looksLikeRow(line) {
		return nil
	}
	_, err := t.step(t.split(line.text))
	if err != nil && !line.comment && slices.ContainsFunc(files.FieldsOf(line.text), files.IsNumber) {
		return fmt.Errorf("%w (if this line is a title, start it with #)", err)
	}
	return errors.New("cannot tell whether this line is a title or a header: " + namingAdvice)
}

// sentenceWords is the fewest words among which "to" is taken for plain English, and not for a column's name.
const sentenceWords = 5

// putsReceiverFirst reports whether a line names the receiver before the sender.
func putsReceiverFirst(line topLine) bool {
	names := wordsOf(line.text)
	senders := columnsNamed(names, files.SenderNames)
	receivers := columnsNamed(names, files.ReceiverNames)
	if len(senders) == 0 || len(receivers) == 0 || senders[0] < receivers[0] {
		return false
	}
	return names[receivers[0]] != "to" || len(names) < sentenceWords
}

// looksLikeRow reports whether a line could be a damaged step, or a header with names that are not known.
func (t table) looksLikeRow(line topLine) bool {
	cells := filled(t.split(line.text))
	switch {
	case line.comment:
		justTwoWords := len(wordsOf(line.text)) == 2 && len(files.FieldsOf(line.text)) == 2
		return t.separator != ' ' && cells == 2 && justTwoWords
	case files.IsRowOfNumbers(line.text):
		return true
	case t.separator == ' ':
		return cells == 2
	}
	return cells > 1
}

func wordsOf(text []byte) []string {
	return strings.FieldsFunc(strings.ToLower(string(text)), func(r rune) bool { return !unicode.IsLetter(r) })
}
