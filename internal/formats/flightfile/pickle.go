package flightfile

import (
	"strconv"

	"github.com/tilecheck/tilecheck/internal/formats/pickle"
	"github.com/tilecheck/tilecheck/internal/job"
)

func (r *reader) fromPickle(data []byte) (contents, error) {
	d := &r.document
	top, err := d.Decode(data)
	if err != nil {
		return contents{}, err
	}
	c := contents{entries: r.spare[:0], members: map[string]string{}, status: map[slot]counters{}}
	r.trie = stackTrie{next: map[uint64]uint32{}, stacks: []*job.Stack{nil}}
	clear(r.recent[:])
	isDump := false
	for key, value := range d.Pairs(top) {
		switch string(key) {
		case "entries":
			isDump = true
			for _, item := range d.Items(value) {
				c.entries = append(c.entries, entry{record: absent, collectives: absent})
				e := &c.entries[len(c.entries)-1]
				r.fillEntry(e, item)
				if e.name == "" {
					break // digest refuses it
				}
			}
		case "pg_config":
			isDump = true
			for name, config := range d.Pairs(value) {
				c.members[string(name)] = string(d.Text(r.field(config, "ranks")))
			}
		case "pg_status":
			for name, status := range d.Pairs(value) {
				if id, err := strconv.ParseInt(string(name), 10, 64); err == nil {
					c.status[slot(id)] = counters{
						enqueued:  integer(r.field(status, "last_enqueued_collective")),
						completed: integer(r.field(status, "last_completed_collective")),
					}
				}
			}
		}
	}
	r.spare = c.entries
	if !isDump {
		return c, errNoDump
	}
	return c, d.Err()
}

func (r *reader) field(dict pickle.Value, name string) pickle.Value {
	for key, value := range r.document.Pairs(dict) {
		if string(key) == name {
			return value
		}
	}
	return pickle.Value{}
}

func integer(value pickle.Value) int64 {
	if n, ok := value.Int(); ok {
		return n
	}
	return absent
}

// knownText is a text of the pickle in hand, which its entries refer to again and again.
type knownText struct {
	value pickle.Value
	text  string
}

// text returns the one copy of a string.
func (r *reader) text(value pickle.Value) string {
	recent := &r.recent[value.ID()%uint32(len(r.recent))]
	if recent.value == value {
		return recent.text
	}
	raw := r.document.Text(value)
	text, ok := r.texts[string(raw)]
	if !ok {
		text = string(raw)
		r.texts[text] = text
	}
	*recent = knownText{value, text}
	return text
}

func (r *reader) fillEntry(e *entry, dict pickle.Value) {
	d := &r.document
	for pairs := d.Items(dict); len(pairs) >= 2; pairs = pairs[2:] {
		key, value := d.Text(pairs[0]), pairs[1]
		switch string(key) {
		case "record_id":
			e.record = integer(value)
		case "pg_id":
			e.slot = slot(integer(value))
		case "process_group":
			if names := d.Items(value); len(names) == 2 {
				e.group = r.text(names[0])
				e.description = r.text(names[1])
			}
		case "collective_seq_id":
			e.collectives = integer(value)
		case "p2p_seq_id":
			e.pairs = integer(value)
		case "profiling_name":
			e.name = r.text(value)
		case "input_sizes":
			for _, shape := range d.Items(value) {
				e.addTensor(r.elements(shape))
			}
		case "output_sizes":
			if e.name != glooAllGather {
				continue
			}
			if shapes := d.Items(value); len(shapes) == 1 {
				if sizes := d.Items(shapes[0]); len(sizes) > 1 {
					e.blocks = integer(sizes[0])
				}
			}
		case "input_dtypes":
			if types := d.Items(value); len(types) > 0 {
				e.elementType = r.text(types[0])
			}
		case "state":
			e.completed = string(d.Text(value)) == "completed"
		case "retired":
			e.retired = integer(value) == 1
		case "frames":
			e.stack = r.stack(d.Items(value))
		}
	}
}

// elements returns how many a tensor of some shape has, or absent.
func (r *reader) elements(shape pickle.Value) int64 {
	if shape.Kind != pickle.List {
		return absent
	}
	elements := int64(1)
	for _, size := range r.document.Items(shape) {
		elements = times(elements, integer(size))
	}
	return elements
}

// stackTrie holds the stacks of one dump by their frames. Node 0 is the empty stack.
type stackTrie struct {
	// next has the node that each step leads to: a node in the high half, and a frame's ID in the low half.
	next map[uint64]uint32
	// stacks has a node's stack, once some entry has had just its frames.
	stacks []*job.Stack
	// recent has some of next, where it is quicker to find.
	recent [509]struct {
		step uint64
		to   uint32
	}
}

// framesKept is how much of a stack is kept, beyond PyTorch's own frames at its inner end.
const framesKept = 12

// stack returns the one copy of a stack. PyTorch pickles each distinct frame once, so equal frames are one object.
func (r *reader) stack(frames []pickle.Value) *job.Stack {
	if len(frames) == 0 {
		return nil
	}
	var node uint32
	for _, frame := range frames {
		step := uint64(node)<<32 | uint64(frame.ID())
		recent := &r.trie.recent[step%uint64(len(r.trie.recent))]
		if recent.to != 0 && recent.step == step {
			node = recent.to
			continue
		}
		node = r.trie.next[step]
		if node == 0 {
			node = uint32(len(r.trie.stacks))
			r.trie.next[step] = node
			r.trie.stacks = append(r.trie.stacks, nil)
		}
		recent.step = step
		recent.to = node
	}
	if r.trie.stacks[node] == nil {
		r.trie.stacks[node] = r.newStack(frames)
	}
	return r.trie.stacks[node]
}

// newStack keeps the frame at which the user's code enters PyTorch, and some on each side of it.
func (r *reader) newStack(values []pickle.Value) *job.Stack {
	const torchFramesKept = 3
	var frames []job.Frame
	outside := 0
	for _, value := range values {
		frame := job.Frame{Function: r.text(r.field(value, "name")), File: r.text(r.field(value, "filename")), Line: integer(r.field(value, "line"))}
		if outside > 0 || !frame.InTorch() {
			outside++
		} else if len(frames) == torchFramesKept {
			continue
		}
		frames = append(frames, frame)
		if outside == framesKept {
			break
		}
	}
	return &job.Stack{Frames: frames}
}
