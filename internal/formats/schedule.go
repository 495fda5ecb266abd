package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/model"
)

const scheduleFormat = "tilecheck-schedule/1"

var scheduleKeys = slices.Concat(headerKeys, []string{"steps", "format"})

// ReadSchedules hands each schedule of a JSON, JSON Lines, CSV or TSV file to visit, with the line
// on which it starts. A file without one is an error.
func ReadSchedules(source Source, flags Header, visit func(s model.Schedule, line int)) error {
	if source.Kind() == ScheduleTable {
		schedule, err := readTable(source, flags)
		if err == nil {
			visit(schedule, 1)
		}
		return err
	}
	r := newJSONReader(source)
	found, line, counted := false, 1, 0
	one := func() error {
		begin := r.nextOffset()
		line, counted = line+bytes.Count(source.Text[counted:begin], []byte("\n")), begin
		schedule, err := r.schedule(flags)
		if found = true; err == nil {
			visit(schedule, line)
		}
		return err
	}
	if err := r.each(one); err != nil {
		return err
	}
	if !found {
		return r.errorf("the file holds no schedule, so there is nothing to check")
	}
	return nil
}

func (r *jsonReader) schedule(flags Header) (model.Schedule, error) {
	if r.peek() != '{' {
		return model.Schedule{}, r.unexpected(`a schedule, such as {"ranks": 2, "steps": [[0, 1]]}`)
	}
	var header Header
	var steps []model.Step
	begin := r.nextOffset()
	err := r.object(scheduleKeys, func(key string) (err error) {
		switch key {
		case "steps":
			steps, err = r.steps()
			return err
		case "format":
			return r.version(scheduleFormat)
		}
		return r.readHeaderKey(&header, key)
	})
	if err != nil {
		return model.Schedule{}, err
	}
	if steps == nil {
		return model.Schedule{}, r.missing(begin, "steps")
	}
	schedule, err := header.resolve(flags)
	if err != nil {
		return schedule, r.source.Errorf(r.source.LineAt(begin), "%w", err)
	}
	schedule.Steps = steps
	return schedule, nil
}

func (r *jsonReader) steps() ([]model.Step, error) {
	begin := r.nextOffset()
	value, err := r.raw()
	if err != nil {
		return nil, err
	}
	if steps, ok := plainSteps(value); ok {
		return steps, nil
	}
	again := newJSONReaderAt(r.source, begin)
	return listOf(again, again.step)
}

// plainSteps is the fast path for valid JSON that is nothing but a list of pairs of digits.
func plainSteps(value []byte) ([]model.Step, bool) {
	steps := make([]model.Step, 0, min(bytes.Count(value, []byte("[")), len(value)/6+1))
	var ends [2]model.Rank
	depth, count := 0, 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case ',', ' ', '\n', '\r', '\t':
		case '[':
			if depth, count = depth+1, 0; depth > 2 {
				return nil, false
			}
		case ']':
			if depth--; depth == 1 {
				if count != 2 {
					return nil, false
				}
				steps = append(steps, model.Step{From: ends[0], To: ends[1]})
			}
		default:
			n, length := leadingDigits(value[i:])
			if length == 0 || length == 18 || depth != 2 || count == 2 {
				return nil, false
			}
			ends[count] = model.Rank(n)
			count, i = count+1, i+length-1
		}
	}
	return steps, true
}

var stepKeys = slices.Concat(senderNames, receiverNames)

func (r *jsonReader) step() (model.Step, error) {
	if r.peek() != '{' {
		if r.peek() != '[' {
			return model.Step{}, r.unexpected("a step, such as [0, 2]")
		}
		ends, err := listOf(r, r.rank)
		if err == nil && len(ends) != 2 {
			err = r.errorf("a step has two ranks, but this one has %d", len(ends))
		}
		if err != nil {
			return model.Step{}, err
		}
		return model.Step{From: ends[0], To: ends[1]}, nil
	}
	var step model.Step
	senders, receivers := 0, 0
	err := r.object(stepKeys, func(key string) (err error) {
		if slices.Contains(senderNames, key) {
			senders++
			step.From, err = r.rank()
		} else {
			receivers++
			step.To, err = r.rank()
		}
		return err
	})
	if err == nil && (senders != 1 || receivers != 1) {
		err = r.errorf(`a step needs one "from" and one "to"`)
	}
	return step, err
}

// PlanHeader is everything in a schedule file that plan writes, but for the steps.
type PlanHeader struct {
	Tile    model.Tile    `json:"tile"`
	Tiling  string        `json:"tiling"`
	Order   string        `json:"order"`
	Op      model.Op      `json:"op"`
	Down    model.RankSet `json:"down"`
	Ingress *model.Rank   `json:"ingress"`
}

// WriteSchedule streams a schedule file, as one line, to a writer from [Buffered].
func WriteSchedule(w io.Writer, header PlanHeader, steps iter.Seq[model.Step]) error {
	keys, err := json.Marshal(header)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, `{"format":%q,%s,"steps":[`, scheduleFormat, keys[1:len(keys)-1])
	var text []byte
	for step := range steps {
		text = append(strconv.AppendInt(append(text, '['), int64(step.From), 10), ',')
		text = append(strconv.AppendInt(text, int64(step.To), 10), ']')
		if _, err := w.Write(text); err != nil {
			return err
		}
		text = append(text[:0], ',')
	}
	_, err = io.WriteString(w, "]}\n")
	return err
}
