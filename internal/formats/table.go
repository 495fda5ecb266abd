package formats

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
)

// The names that the two ends of a step go by.
var (
	senderNames   = []string{"from", "src", "source", "sender"}
	receiverNames = []string{"to", "dst", "target", "receiver"}
)

// maxTitleRows is how far down a table its header is looked for.
const maxTitleRows = 100

// table is where the steps are in a CSV or TSV file.
type table struct {
	separator rune
	skipped   int // lines above the first step
	offset    int // and their length
	from, to  int
	width     int
}

func readTable(source Source, flags Header) (model.Schedule, error) {
	if !bytes.Contains(source.Text, []byte("\n")) {
		source.Text = bytes.ReplaceAll(source.Text, []byte("\r"), []byte("\n"))
	}
	t, err := findTable(source)
	if err != nil {
		return model.Schedule{}, err
	}
	schedule, err := Header{}.resolve(flags)
	if err != nil {
		return schedule, fmt.Errorf("%s: %w", source.Name, err)
	}
	rows := t.reader(source.Text[t.offset:])
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return schedule, nil
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return schedule, source.Errorf(t.skipped+parse.StartLine, "%w", parse.Err)
		}
		if filled(row) == 0 {
			continue
		}
		step, err := t.step(row)
		if err != nil {
			line, _ := rows.FieldPos(0)
			return schedule, source.Errorf(t.skipped+line, "%w", err)
		}
		schedule.Steps = append(schedule.Steps, step)
	}
}

func (t table) reader(text []byte) *csv.Reader {
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.Comment, rows.FieldsPerRecord, rows.ReuseRecord = t.separator, '#', -1, true
	rows.TrimLeadingSpace = t.separator != '\t'
	return rows
}

func (t table) step(row []string) (model.Step, error) {
	if len(row) <= max(t.from, t.to) || filled(row) > t.width {
		return model.Step{}, fmt.Errorf("the table has %d columns, but this row has %d", t.width, filled(row))
	}
	from, err := parseCell(row[t.from])
	if err != nil {
		return model.Step{}, err
	}
	to, err := parseCell(row[t.to])
	return model.Step{From: from, To: to}, err
}

// filled returns the length of a row without the empty cells at its end.
func filled(row []string) int {
	for len(row) > 0 && strings.TrimSpace(row[len(row)-1]) == "" {
		row = row[:len(row)-1]
	}
	return len(row)
}

// findTable looks for a header. Without one the table must be two columns of numbers, and no row
// above them may have two cells: that could be a header that puts the receiver first.
func findTable(source Source) (table, error) {
	var t table
	var unnamed *table
	doubtful := 0 // the first line that is neither a title nor a step
	for line := range bytes.Lines(source.Text) {
		if t.skipped == maxTitleRows {
			break
		}
		// numpy.savetxt writes its header as a comment.
		text, comment := bytes.CutPrefix(line, []byte("#"))
		for _, t.separator = range ",;\t| " {
			row, _ := t.reader(text).Read() // a title need not be valid CSV
			t.width = filled(row)
			senders, receivers := columnsNamed(row, senderNames), columnsNamed(row, receiverNames)
			prose := t.separator == ' ' && t.width > 2
			switch {
			case len(senders) > 0 && len(receivers) > 0 && !prose && unnamed == nil:
				if len(senders)+len(receivers) > 2 {
					return t, source.Errorf(t.skipped+1, "more than one column names the sender or the receiver")
				}
				t.from, t.to, t.width = senders[0], receivers[0], len(row)
				t.skipped, t.offset = t.skipped+1, t.offset+len(line)
				return t, nil
			case len(senders) > 0 && len(receivers) > 0 && !prose && !comment:
				return t, source.Errorf(t.skipped+1, "a header follows rows of numbers")
			case comment || unnamed != nil || t.width < 2:
			case t.width == 2 && isNumber(row[0]) && isNumber(row[1]):
				unnamed = &table{t.separator, t.skipped, t.offset, 0, 1, 2}
			case doubtful == 0 && (t.separator != ' ' || isNumber(row[0]) && !bytes.ContainsAny(text, ",;\t|")):
				doubtful = t.skipped + 1
			}
		}
		t.skipped, t.offset = t.skipped+1, t.offset+len(line)
	}
	if unnamed == nil || doubtful != 0 && doubtful <= unnamed.skipped {
		return t, source.Errorf(max(doubtful, 1), "cannot tell the sender from the receiver: name the columns "+
			"from/to, src/dst, source/target or sender/receiver, or give just two columns of ranks")
	}
	return *unnamed, nil
}

func columnsNamed(row, names []string) []int {
	var columns []int
	for i, cell := range row {
		if slices.Contains(names, strings.ToLower(strings.TrimSpace(cell))) {
			columns = append(columns, i)
		}
	}
	return columns
}

func isNumber(cell string) bool { return decimal.MatchString(strings.TrimSpace(cell)) }
