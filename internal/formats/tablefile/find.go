package tablefile

import (
	"cmp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
)

// findTable finds where the steps start, and which columns hold their ends. It looks for these in turn:
//
//  1. a header that names the sender and the receiver;
//  2. such a header in a comment above the rows, as numpy.savetxt writes it;
//  3. two columns of numbers without a header.
//
// A step that is taken for a title, or columns that are read the wrong way round, would change the verdict.
// So a line is passed over only if it can be neither a header nor a step.
func findTable(source files.Source) (table, error) {
	lines, err := topLines(source)
	if err != nil {
		return table{}, err
	}
	for i, line := range lines {
		if line.comment {
			continue
		}
		if h, found := asHeader(line, firstRow(lines[i+1:])); found {
			return h.table, cmp.Or(h.refuseStepsAbove(source, lines[:i]), h.refuseAmbiguity(source))
		}
	}
	for _, comment := range slices.Backward(lines[:leadingComments(lines)]) {
		if h, found := asHeader(comment, firstRow(lines)); found {
			return h.table, h.refuseAmbiguity(source)
		}
	}
	return findUnnamed(source, lines)
}

// headerLine is a line that names the columns, and the table below it.
type headerLine struct {
	table
	number int
	// ambiguous is true if several columns have a name of the sender, or several one of the receiver.
	ambiguous bool
}

// asHeader reads a line as a header, by the first separator under which it names a sender and a receiver.
// Below is the row that comes next.
func asHeader(line topLine, below []byte) (headerLine, bool) {
	for _, separator := range files.Separators {
		t := table{separator: separator, skipped: line.number, offset: line.end}
		names := t.split(line.text)
		senders := columnsNamed(names, files.SenderNames)
		receivers := columnsNamed(names, files.ReceiverNames)
		if len(senders) == 0 || len(receivers) == 0 {
			continue
		}
		t.from, t.to, t.width = senders[0], receivers[0], len(names)
		if t.isSentence(names, below) {
			continue
		}
		// A comment that is just the two names need not separate them as the rows do.
		if pair, isPair := twoNumbers(below); isPair && line.comment && filled(names) == 2 {
			t.separator = pair.separator
		}
		return headerLine{table: t, number: line.number, ambiguous: len(senders)+len(receivers) > 2}, true
	}
	return headerLine{}, false
}

// isSentence is true of words between spaces, such as "from 0 to 3", unless numbers line up under them.
func (t table) isSentence(names []string, below []byte) bool {
	if t.separator != ' ' || filled(names) <= 2 {
		return false
	}
	cells := t.split(below)
	return !t.isStep(cells) || filled(cells) != filled(names)
}

func (t table) isStep(cells []string) bool {
	_, err := t.step(cells)
	return err == nil
}

func (h headerLine) refuseAmbiguity(source files.Source) error {
	if h.ambiguous {
		return source.Errorf(h.number, "more than one column names the sender or the receiver")
	}
	return nil
}

func (h headerLine) refuseStepsAbove(source files.Source, above []topLine) error {
	for _, line := range above {
		_, isPair := twoNumbers(line.text)
		if !line.comment && (isPair || h.isStep(h.split(line.text))) {
			return source.Errorf(h.number, "a header follows what may be a step, on line %d", line.number)
		}
	}
	return nil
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
