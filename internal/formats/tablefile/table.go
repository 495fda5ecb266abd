package tablefile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// maxRowBytes is the longest line of a table. A row costs many times its length to split.
const maxRowBytes = 1 << 20

// table is where the steps are in a CSV or TSV file.
type table struct {
	separator rune
	skipped   int // lines above the first step
	offset    int // and their length
	from, to  int
	width     int
}

// Read reads a table. It has only steps, so the flags must say who takes part.
func Read(source files.Source, flags files.Header) (model.Schedule, error) {
	t, err := findTable(source)
	if err != nil {
		return model.Schedule{}, err
	}
	if err := t.checkLines(source); err != nil {
		return model.Schedule{}, err
	}
	schedule, err := files.Header{}.Resolve(flags)
	if err != nil {
		return schedule, fmt.Errorf("%s: %w", source.Name, err)
	}
	body := source.Text[t.offset:]
	schedule.Steps = make([]model.Step, 0, min(bytes.Count(body, []byte("\n")), len(body)/len("0,1\n"))+1)
	rows := t.reader(body)
	rows.Comment = '#'
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return schedule, needSteps(source, schedule)
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return schedule, source.Errorf(t.skipped+parse.StartLine, "%w", parse.Err)
		}
		if filled(row) == 0 || len(schedule.Steps) == 0 && isRule(row) {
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

// needSteps refuses a header without rows, which is more likely a failed export than a schedule.
func needSteps(source files.Source, s model.Schedule) error {
	if len(s.Steps) == 0 && s.LiveCount() > max(len(s.Entries), 1) {
		return fmt.Errorf("%s: the table has a header but no steps, though %s take part",
			source.Name, words.Count(s.LiveCount(), "live member"))
	}
	return nil
}

// checkLines refuses a line that is too long, and one that starts with # but may be no comment.
func (t table) checkLines(source files.Source) error {
	number := t.skipped
	for line := range bytes.Lines(source.Text[t.offset:]) {
		number++
		if len(line) > maxRowBytes {
			return source.Errorf(number, "%w", errLongRow)
		}
		if line[0] != '#' {
			continue
		}
		// With a step in the other columns, the first may be a label such as #1.
		row := t.split(line)
		if _, err := t.step(row); err == nil && !bytes.HasPrefix(line, []byte("# ")) {
			return source.Errorf(number, "this may be a step or a comment: remove the #, or put a space after it")
		}
		if len(row) > 1 && isErrorCell(row[0]) {
			return source.Errorf(number, "not a rank: %.40q is an error from a spreadsheet", row[0])
		}
	}
	return nil
}

var errLongRow = fmt.Errorf("the line is past the limit of %s for a row of a table", words.Bytes(maxRowBytes))

// isErrorCell knows #N/A, #REF!, #NAME? and their kin in other languages, and the #### of a narrow column.
func isErrorCell(cell string) bool {
	name, marked := strings.CutPrefix(strings.TrimSpace(cell), "#")
	if !marked || name == "" || strings.Contains(name, " ") || name != strings.ToUpper(name) {
		return false
	}
	return strings.ContainsAny(name, "!?/") || name == "NV" || strings.Trim(name, "#") == ""
}

// isRule knows the dashes under a header.
func isRule(row []string) bool {
	text := strings.Join(row, "")
	return strings.Contains(text, "---") && strings.Trim(text, "-+: ") == ""
}

func (t table) reader(text []byte) *csv.Reader {
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord = t.separator, -1, true
	rows.TrimLeadingSpace = t.separator != '\t'
	return rows
}

// split returns the cells of one line, which need not be valid CSV.
func (t table) split(line []byte) []string {
	rows := t.reader(line)
	rows.LazyQuotes = true
	row, _ := rows.Read()
	return row
}

func (t table) step(row []string) (model.Step, error) {
	if len(row) <= max(t.from, t.to) || filled(row) > t.width {
		return model.Step{}, fmt.Errorf("the table has %d columns, but this row has %d", t.width, filled(row))
	}
	from, err := files.ParseCell(row[t.from])
	if err != nil {
		return model.Step{}, err
	}
	to, err := files.ParseCell(row[t.to])
	return model.Step{From: from, To: to}, err
}

// filled returns the length of a row without the empty cells at its end.
func filled(row []string) int {
	for len(row) > 0 && strings.TrimSpace(row[len(row)-1]) == "" {
		row = row[:len(row)-1]
	}
	return len(row)
}
