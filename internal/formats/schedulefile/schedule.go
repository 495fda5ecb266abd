package schedulefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/model"
)

const scheduleFormat = "tilecheck-schedule/1"

var scheduleKeys = slices.Concat(jsonfile.HeaderKeys, []string{"steps", "format"})

// Read hands each schedule of a JSON or JSON Lines file to visit, with the line
// on which it starts. A file without one is an error.
func Read(source files.Source, flags files.Header, visit func(s model.Schedule, line int)) error {
	r := jsonfile.NewReader(source)
	found := false
	one := func() error {
		line := r.NextLine()
		schedule, err := readSchedule(r, flags)
		found = true
		if err == nil {
			visit(schedule, line)
		}
		return err
	}
	if err := r.Each(one); err != nil {
		return err
	}
	if !found {
		return r.Errorf("the file holds no schedule, so there is nothing to check")
	}
	return nil
}

func readSchedule(r *jsonfile.Reader, flags files.Header) (model.Schedule, error) {
	if r.Peek() != '{' {
		return model.Schedule{}, r.Unexpected(`a schedule, such as {"ranks": 2, "steps": [[0, 1]]}`)
	}
	var header files.Header
	var steps []model.Step
	begin := r.NextOffset()
	err := r.NotingObject(scheduleKeys, func(key string) (err error) {
		switch key {
		case "steps":
			steps, err = readSteps(r)
			return err
		case "format":
			return r.Version(scheduleFormat)
		}
		return r.HeaderKey(&header, key)
	})
	if err != nil {
		return model.Schedule{}, err
	}
	if steps == nil {
		return model.Schedule{}, r.Missing(begin, "steps")
	}
	schedule, err := header.Resolve(flags)
	if err != nil {
		return schedule, r.Source.Errorf(r.Source.LineAt(begin), "%w", err)
	}
	schedule.Steps = steps
	return schedule, nil
}

func readSteps(r *jsonfile.Reader) ([]model.Step, error) {
	begin := r.NextOffset()
	value, err := r.Raw()
	if err != nil {
		return nil, err
	}
	if steps, ok := plainSteps(value); ok {
		return steps, nil
	}
	return eachStep(jsonfile.NewReaderAt(r.Source, begin))
}

// eachStep reads a list of steps in any of the ways that they are written.
func eachStep(r *jsonfile.Reader) ([]model.Step, error) {
	return jsonfile.ListOf(r, func() (model.Step, error) { return readStep(r) })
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
			depth, count = depth+1, 0
			if depth > 2 {
				return nil, false
			}
		case ']':
			depth--
			if depth == 1 {
				if count != 2 {
					return nil, false
				}
				steps = append(steps, model.Step{From: ends[0], To: ends[1]})
			}
		default:
			n, length := files.LeadingDigits(value[i:])
			if length == 0 || length == 18 || depth != 2 || count == 2 {
				return nil, false
			}
			ends[count] = model.Rank(n)
			count, i = count+1, i+length-1
		}
	}
	return steps, true
}

var stepKeys = slices.Concat(files.SenderNames, files.ReceiverNames)

func readStep(r *jsonfile.Reader) (model.Step, error) {
	if r.Peek() != '{' {
		if r.Peek() != '[' {
			return model.Step{}, r.Unexpected("a step, such as [0, 2]")
		}
		ends, err := jsonfile.ListOf(r, r.Rank)
		if err == nil && len(ends) != 2 {
			err = r.Errorf("a step has two ranks, but this one has %d", len(ends))
		}
		if err != nil {
			return model.Step{}, err
		}
		return model.Step{From: ends[0], To: ends[1]}, nil
	}
	var step model.Step
	senders, receivers := 0, 0
	err := r.NotingObject(stepKeys, func(key string) (err error) {
		if slices.Contains(files.SenderNames, key) {
			senders++
			step.From, err = r.Rank()
		} else {
			receivers++
			step.To, err = r.Rank()
		}
		return err
	})
	if err == nil && (senders != 1 || receivers != 1) {
		err = r.Errorf(`a step needs one "from" and one "to"`)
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

// Write streams a schedule file, as one line, to a writer from [Buffered].
func Write(w io.Writer, header PlanHeader, steps iter.Seq[model.Step]) error {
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
