package flightfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/pickle"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// contents is what is judged of a dump, whether that is a pickle or JSON.
type contents struct {
	entries []entry
	// members has each group's list of ranks, as text, by the group's name.
	members map[string]string
	// status has each group's counters, by its slot.
	status map[slot]counters
}

// slot is PyTorch's pg_id: a group's number on one rank.
type slot int64

// counters are the numbers of a group's last calls, of whichever kind came last.
type counters struct{ enqueued, completed int64 }

// absent is a number that an entry does not have.
const absent = -1

// glooAllGather is the name of the one entry that shows how many members a Gloo group has.
const glooAllGather = "gloo:all_gather"

type entry struct {
	record int64
	slot   slot
	// group is the group's name and description is what the user called it.
	group, description string
	// collectives and pairs count the group's collectives, and its sends and receives, up to this entry.
	collectives, pairs int64
	// name is such as "nccl:send 1->2".
	name string
	// tensors counts the inputs, and elements what they hold, which is absent if a size is null or negative.
	tensors     int
	elements    int64
	elementType string
	// blocks is the first dimension of the output of Gloo's all-gather, and so the size of its group.
	blocks             int64
	completed, retired bool
	stack              *job.Stack
}

// addTensor counts an input that has some elements, or an absent number of them.
func (e *entry) addTensor(elements int64) {
	e.tensors++
	if e.elements < 0 || elements < 0 {
		e.elements = absent
		return
	}
	e.elements += elements
}

// times multiplies two sizes. The product is absent if either is.
func times(a, b int64) int64 {
	if a < 0 || b < 0 {
		return absent
	}
	return a * b
}

// reader reads one dump after another, in the same memory.
type reader struct {
	lists      *memberLists
	bytes      bytes.Buffer
	document   pickle.Document
	spare      []entry
	texts      map[string]string
	signatures job.Signatures
	operations map[string]*operation
	// trie and recent are of the pickle in hand.
	trie   stackTrie
	recent [251]knownText
}

func newReader(lists *memberLists) *reader {
	return &reader{lists: lists, texts: map[string]string{}, signatures: job.Signatures{}, operations: map[string]*operation{}}
}

// read returns a dump with damage, and no error, for a file whose content is wrong.
func (r *reader) read(file *files.File) (*dump, error) {
	c, err := r.contents(file)
	rank, nameErr := rankOf(file.Name)
	if nameErr != nil {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		return nil, nameErr
	}
	var d *dump
	if err == nil {
		d, err = r.digest(rank, c)
	}
	if err != nil {
		d = &dump{rank: rank, log: &job.Log{Damage: err.Error(), Partial: true}}
	}
	d.log.File = file.Name
	return d, nil
}

var errNoDump = errors.New("it is no flight-recorder dump: it has neither entries nor pg_config")

func (r *reader) contents(file *files.File) (contents, error) {
	r.bytes.Reset()
	err := file.ReadLog(func(stream io.Reader) error {
		_, err := r.bytes.ReadFrom(io.LimitReader(stream, pickle.MaxBytes+1))
		return err
	})
	switch data := r.bytes.Bytes(); {
	case err != nil:
		return contents{}, err
	case len(data) == 0:
		return contents{}, errors.New("the file is empty")
	case len(data) > pickle.MaxBytes:
		return contents{}, fmt.Errorf("the dump is past the limit of %s", words.Bytes(pickle.MaxBytes))
	case data[0] == pickleStart:
		return r.fromPickle(data)
	default:
		return r.fromJSON(data)
	}
}

// memberLists parses each list of members once, since every rank's dump has the world's.
type memberLists struct {
	mutex  sync.Mutex
	byText map[string]*memberList
}

// memberList is a group's ranks, in the group's order. Equal lists are one object.
type memberList struct {
	ranks []model.Rank
	has   map[model.Rank]bool
}

// parse reads text such as "[0, 1, 2]". It returns nil for an empty list.
func (l *memberLists) parse(text string) (*memberList, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if list, ok := l.byText[text]; ok || text == "" || text == "[]" {
		return list, nil
	}
	list := &memberList{has: map[model.Rank]bool{}}
	sound := json.Unmarshal([]byte(text), &list.ranks) == nil
	for _, rank := range list.ranks {
		sound = sound && rank >= 0 && rank < job.MaxRanks && !list.has[rank]
		list.has[rank] = true
	}
	if !sound || len(list.ranks) == 0 {
		return nil, fmt.Errorf("%.40q in pg_config is not a list of distinct ranks below %s", text, words.Limit(job.MaxRanks))
	}
	if l.byText == nil {
		l.byText = map[string]*memberList{}
	}
	l.byText[text] = list
	return list, nil
}
