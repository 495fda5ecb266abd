package jobfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// line is any line: a header, a group, a call, a call's new state or a rank's end.
type line struct {
	Format string          `json:"format"`
	Ranks  *jsonfile.Whole `json:"ranks"`
	Rank   *jsonfile.Whole `json:"rank"`

	Group   string           `json:"group"`
	Members []jsonfile.Whole `json:"members"`

	Op       string          `json:"op"`
	ID       *jsonfile.Whole `json:"id"`
	Number   *jsonfile.Whole `json:"number"`
	Count    *jsonfile.Whole `json:"count"`
	Type     string          `json:"type"`
	Root     *jsonfile.Whole `json:"root"`
	Operator string          `json:"operator"`
	Peer     *jsonfile.Whole `json:"peer"`
	Tag      jsonfile.Whole  `json:"tag"`
	Blocking *bool           `json:"blocking"`
	State    string          `json:"state"`
	Source   string          `json:"source"`
	Frames   []string        `json:"frames"`

	End bool `json:"end"`
}

// worldName is the group of a call that names none.
const worldName = "world"

var states = map[string]job.State{"": job.Issued, "started": job.Unfinished, "failed": job.Unfinished, "finished": job.Finished}

// A part is what one file says. Until [assemble] has run, a call's group is a position in names.
type part struct {
	file string
	// size is above every rank that the file speaks of, and declared is its header's "ranks", or 0.
	size, declared int
	// rank is the header's, or job.NoRank.
	rank   model.Rank
	logs   map[model.Rank]*rankLog
	names  []string
	groups []declaration

	idOfName   map[string]job.GroupID
	signatures job.Signatures
	stacks     map[string]*job.Stack
}

type declaration struct {
	name    string
	members []model.Rank
	line    int
}

type rankLog struct {
	job.Log
	// open has the position of each call that has an id and has not finished.
	open map[jsonfile.Whole]int
	// last has the number of each group's last collective.
	last map[job.GroupID]int64
}

// maxLineBytes is room for a group of every rank.
const maxLineBytes = 16 << 20

func readPart(ctx context.Context, file *files.File) (*part, error) {
	p := &part{file: file.Name, rank: job.NoRank, logs: map[model.Rank]*rankLog{},
		idOfName: map[string]job.GroupID{}, signatures: job.Signatures{}, stacks: map[string]*job.Stack{}}
	source := files.Source{Name: file.Name}
	err := file.ReadLog(func(stream io.Reader) error {
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, maxLineBytes)
		cutAt := 0
		for number := 1; lines.Scan() && ctx.Err() == nil; number++ {
			text := bytes.TrimSpace(lines.Bytes())
			if len(text) == 0 {
				continue
			}
			if cutAt > 0 {
				return source.Errorf(cutAt, "the line ends inside its object; each object must be on one line")
			}
			var l line
			if err := json.Unmarshal(text, &l, json.MatchCaseInsensitiveNames(true)); errors.Is(err, io.ErrUnexpectedEOF) {
				cutAt = number
			} else if err != nil {
				return source.Errorf(number, "%v", jsonfile.Explain(err))
			} else if err := p.add(l, number); err != nil {
				return source.Errorf(number, "%v", err)
			}
		}
		if cutAt > 0 && len(p.logs) == 0 {
			return source.Errorf(cutAt, "the file is cut short")
		}
		for _, log := range p.logs {
			if cutAt > 0 && !log.Closed {
				log.Damage = fmt.Sprintf("%s is cut short at line %d", file.Name, cutAt)
			}
		}
		if err := lines.Err(); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		return nil
	})
	return p, err
}

func (p *part) add(l line, number int) error {
	for _, rank := range []*jsonfile.Whole{l.Rank, l.Root, l.Peer} {
		if err := p.admit(rank); err != nil {
			return err
		}
	}
	name := cmp.Or(strings.TrimSpace(l.Group), worldName)
	if l.Format != "" {
		return p.header(l)
	}
	if l.Members != nil {
		if err := p.declare(name, l.Members, number); err != nil || l.Op == "" {
			return err
		}
	}
	rank := model.Rank(l.Rank.Or(int64(p.rank)))
	if rank == job.NoRank {
		return errors.New(`"rank" is missing, here and in the header`)
	}
	state, ok := states[words.Fold(l.State)]
	if !ok {
		return fmt.Errorf("the state %.40q is not started, finished or failed", l.State)
	}
	log := p.log(rank)
	switch {
	case l.Op != "":
		return p.call(log, l, job.Call{Group: p.groupID(name), Line: int32(number), State: state})
	case l.End:
		log.Closed = true
		return nil
	case l.ID == nil || l.State == "":
		return errors.New(`the line has no "op", no "members", no "end", and no "id" with a "state"`)
	}
	position, ok := log.open[*l.ID]
	if !ok {
		return fmt.Errorf("rank %d has no unfinished call with the id %d", rank, *l.ID)
	}
	log.Calls[position].State = state
	if state == job.Finished {
		delete(log.open, *l.ID)
	}
	return nil
}

func (p *part) admit(rank *jsonfile.Whole) error {
	if rank == nil {
		return nil
	}
	if limit := cmp.Or(p.declared, job.MaxRanks); *rank < 0 || int64(*rank) >= int64(limit) {
		return fmt.Errorf("%d is not a rank: they are from 0 to below %s", *rank, words.Limit(limit))
	}
	p.size = max(p.size, int(*rank)+1)
	return nil
}

// header may come again, since the files of several ranks may be joined into one.
func (p *part) header(l line) error {
	if l.Format != Version {
		return fmt.Errorf("the format is %.40q, but this release reads %q", l.Format, Version)
	}
	if ranks := l.Ranks.Or(1); ranks < 1 || ranks > job.MaxRanks {
		return fmt.Errorf(`"ranks" is %d, but must be from 1 to %s`, ranks, words.Limit(job.MaxRanks))
	}
	p.declared = int(l.Ranks.Or(int64(p.declared)))
	p.size = max(p.size, p.declared)
	p.rank = model.Rank(l.Rank.Or(int64(job.NoRank)))
	if p.rank != job.NoRank {
		p.log(p.rank)
	}
	return nil
}

func (p *part) declare(name string, members []jsonfile.Whole, number int) error {
	d := declaration{name: name, line: number}
	for _, member := range members {
		if err := p.admit(&member); err != nil {
			return err
		}
		d.members = append(d.members, model.Rank(member))
	}
	slices.Sort(d.members)
	if len(members) == 0 || len(slices.Compact(d.members)) < len(members) {
		return errors.New(`"members" must list some ranks, each once`)
	}
	p.groups = append(p.groups, d)
	return nil
}

func (p *part) log(rank model.Rank) *rankLog {
	if p.logs[rank] == nil {
		p.logs[rank] = &rankLog{Log: job.Log{File: p.file}, open: map[jsonfile.Whole]int{}, last: map[job.GroupID]int64{}}
	}
	return p.logs[rank]
}

func (p *part) groupID(name string) job.GroupID {
	id, ok := p.idOfName[name]
	if !ok {
		id = job.GroupID(len(p.names))
		p.idOfName[name] = id
		p.names = append(p.names, name)
	}
	return id
}

func (p *part) call(log *rankLog, l line, call job.Call) error {
	signature := job.Bare(job.ParseOp(l.Op))
	signature.Type = words.Fold(l.Type)
	signature.Count = l.Count.Or(job.Unknown)
	if l.Count.Or(0) < 0 {
		return fmt.Errorf(`"count" is %d, but must not be negative`, *l.Count)
	}
	if signature.Op.PointToPoint() {
		signature.Peer = model.Rank(l.Peer.Or(int64(job.NoRank)))
		signature.Tag = int64(l.Tag)
		if signature.Op == job.Send && l.Peer == nil {
			return errors.New(`a send has no "peer"`)
		}
	} else {
		signature.Root = model.Rank(l.Root.Or(job.Unknown))
		signature.Operator = words.Fold(l.Operator)
		last := log.last[call.Group]
		call.Number = l.Number.Or(last + 1)
		if call.Number <= last || call.Number >= model.RankLimit {
			return fmt.Errorf(`"number" is %d, but must be above %d: a group's collectives count up from 1`, call.Number, last)
		}
		log.Partial = log.Partial || call.Number > last+1
		log.last[call.Group] = call.Number
	}
	call.Signature = p.signatures.Share(signature)
	call.Async = l.Blocking != nil && !*l.Blocking
	call.Stack = p.stack(l)
	if l.ID != nil && call.State != job.Finished {
		if _, taken := log.open[*l.ID]; taken {
			return fmt.Errorf("the id %d is that of a call that has not finished", *l.ID)
		}
		log.open[*l.ID] = len(log.Calls)
	}
	log.Calls = append(log.Calls, call)
	return nil
}

// stack keeps each frame as the text that it was given in.
func (p *part) stack(l line) *job.Stack {
	frames := l.Frames
	if l.Source != "" && !slices.Contains(frames, l.Source) {
		frames = append([]string{l.Source}, frames...)
	}
	key := strings.Join(frames, "\n")
	if p.stacks[key] == nil && key != "" {
		p.stacks[key] = &job.Stack{}
		for _, frame := range frames {
			p.stacks[key].Frames = append(p.stacks[key].Frames, job.Frame{File: frame})
		}
	}
	return p.stacks[key]
}
