package flightfile

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/job"
)

type jsonDump struct {
	Entries []jsonEntry `json:"entries"`
	Config  map[string]struct {
		Ranks jsontext.Value `json:"ranks"`
	} `json:"pg_config"`
	Status map[slot]struct {
		Enqueued  jsonfile.Whole `json:"last_enqueued_collective"`
		Completed jsonfile.Whole `json:"last_completed_collective"`
	} `json:"pg_status"`
}

type jsonEntry struct {
	Record      *jsonfile.Whole    `json:"record_id"`
	Slot        jsonfile.Whole     `json:"pg_id"`
	Group       []string           `json:"process_group"`
	Collectives *jsonfile.Whole    `json:"collective_seq_id"`
	Pairs       jsonfile.Whole     `json:"p2p_seq_id"`
	Name        string             `json:"profiling_name"`
	Sizes       [][]jsonSize       `json:"input_sizes"`
	Outputs     [][]jsonfile.Whole `json:"output_sizes"`
	Types       []string           `json:"input_dtypes"`
	State       string             `json:"state"`
	Retired     bool               `json:"retired"`
	// Frames is only in a pickle that somebody has turned into JSON.
	Frames []struct {
		Name     string         `json:"name"`
		Filename string         `json:"filename"`
		Line     jsonfile.Whole `json:"line"`
	} `json:"frames"`
}

// jsonSize is a dimension of a tensor.
type jsonSize jsonfile.Whole

// UnmarshalJSON takes null for absent, since 0 is a size.
func (s *jsonSize) UnmarshalJSON(value []byte) error {
	*s = absent
	return (*jsonfile.Whole)(s).UnmarshalJSON(value)
}

func (r *reader) fromJSON(data []byte) (contents, error) {
	var stored jsonDump
	if err := json.Unmarshal(data, &stored, jsontext.AllowInvalidUTF8(true)); err != nil {
		return contents{}, jsonfile.Explain(err)
	}
	if stored.Entries == nil && stored.Config == nil {
		return contents{}, errNoDump
	}
	c := contents{entries: r.spare[:0], members: map[string]string{}, status: map[slot]counters{}}
	for name, config := range stored.Config {
		c.members[name] = strings.Trim(string(config.Ranks), `"`)
	}
	for id, status := range stored.Status {
		c.status[id] = counters{enqueued: int64(status.Enqueued), completed: int64(status.Completed)}
	}
	for _, e := range stored.Entries {
		c.entries = append(c.entries, e.entry())
	}
	r.spare = c.entries
	return c, nil
}

func (j jsonEntry) entry() entry {
	e := entry{record: j.Record.Or(absent), slot: slot(j.Slot), collectives: j.Collectives.Or(absent), pairs: int64(j.Pairs),
		name: j.Name, completed: j.State == "completed", retired: j.Retired}
	if len(j.Group) == 2 {
		e.group = j.Group[0]
		e.description = j.Group[1]
	}
	for _, shape := range j.Sizes {
		elements := int64(1)
		if shape == nil { // null, and not the empty shape of a scalar
			elements = absent
		}
		for _, size := range shape {
			elements = times(elements, int64(size))
		}
		e.addTensor(elements)
	}
	if j.Name == glooAllGather && len(j.Outputs) == 1 && len(j.Outputs[0]) > 1 {
		e.blocks = int64(j.Outputs[0][0])
	}
	if len(j.Types) > 0 {
		e.elementType = j.Types[0]
	}
	if len(j.Frames) > 0 {
		e.stack = &job.Stack{}
	}
	for _, frame := range j.Frames {
		e.stack.Frames = append(e.stack.Frames, job.Frame{Function: frame.Name, File: frame.Filename, Line: int64(frame.Line)})
	}
	return e
}
