package jobfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// worldName is the group of a call that names none.
const worldName = "world"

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
	open map[int64]int
	// last has the number of each group's last collective.
	last map[job.GroupID]int64
}

func readPart(ctx context.Context, file *files.File) (*part, error) {
	p := &part{file: file.Name, rank: job.NoRank, logs: map[model.Rank]*rankLog{},
		idOfName: map[string]job.GroupID{}, signatures: job.Signatures{}, stacks: map[string]*job.Stack{}}
	return p, file.ReadLog(func(stream io.Reader) error { return p.read(ctx, file, files.NewLines(stream)) })
}

func (p *part) read(ctx context.Context, file *files.File, lines *files.Lines) error {
	source := files.Source{Name: file.Name}
	scanned := jsonfile.NewLine(keyNames)
	// cutAt is a line that stops in the middle of its JSON, which only the last may.
	cutAt := 0
	inTitle := true
	for lines.Scan() && ctx.Err() == nil {
		text := lines.Trimmed()
		inTitle = inTitle && files.IsTitle(text)
		if inTitle || len(text) == 0 {
			continue
		}
		if cutAt > 0 {
			return source.Errorf(cutAt, "the line ends inside its object; each object must be on one line")
		}
		switch err := scanned.Scan(text); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			cutAt = lines.Number
		case err != nil:
			return source.Errorf(lines.Number, "%w", jsonfile.Explain(err))
		default:
			scanned.NoteUnknownKeys(file, lines.Number, wantedKeys(scanned))
			if err := p.add(scanned, lines.Number); err != nil {
				return source.Errorf(lines.Number, "%w", err)
			}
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
}

func (p *part) add(scanned *jsonfile.Line, number int) error {
	l, err := parseLine(scanned)
	if err != nil {
		return err
	}
	for _, rank := range []optional{l.rank, l.root, l.peer} {
		if !rank.given {
			continue
		}
		if err := p.admit(rank.value); err != nil {
			return err
		}
	}
	name := cmp.Or(l.group, worldName)
	if l.format != "" {
		return p.header(l)
	}
	if l.members != nil {
		if err := p.declare(name, l.members, number); err != nil || l.op == "" {
			return err
		}
	}
	rank := model.Rank(l.rank.or(int64(p.rank)))
	if rank == job.NoRank {
		return errors.New(`"rank" is missing, here and in the header`)
	}
	log := p.log(rank)
	switch {
	case l.op != "":
		return p.call(log, l, job.Call{Group: p.groupID(name), Line: int32(number), State: l.state, Failed: l.failed})
	case l.end:
		log.Closed = true
		return nil
	case !l.id.given || l.state == job.Issued:
		return errors.New(`the line has no "op", no "members", no "end", and no "id" with a "state"`)
	}
	position, ok := log.open[l.id.value]
	if !ok {
		return fmt.Errorf("rank %d has no unfinished call with the id %d", rank, l.id.value)
	}
	log.Calls[position].State = l.state
	log.Calls[position].Failed = l.failed
	if l.state == job.Finished {
		delete(log.open, l.id.value)
	}
	return nil
}

func (p *part) admit(rank int64) error {
	if limit := cmp.Or(p.declared, job.MaxRanks); rank < 0 || rank >= int64(limit) {
		return fmt.Errorf("%d is not a rank: they are from 0 to below %s", rank, words.Limit(limit))
	}
	p.size = max(p.size, int(rank)+1)
	return nil
}

// header may come again, since the files of several ranks may be joined into one.
func (p *part) header(l line) error {
	if words.Fold(l.format) != Version {
		return fmt.Errorf("the format is %.40q, but this release reads %q", l.format, Version)
	}
	if ranks := l.ranks.or(1); ranks < 1 || ranks > job.MaxRanks {
		return fmt.Errorf(`"ranks" is %d, but must be from 1 to %s`, ranks, words.Limit(job.MaxRanks))
	}
	p.declared = int(l.ranks.or(int64(p.declared)))
	p.size = max(p.size, p.declared)
	p.rank = model.Rank(l.rank.or(int64(job.NoRank)))
	if p.rank != job.NoRank {
		p.log(p.rank)
	}
	return nil
}

func (p *part) declare(name string, members []int, number int) error {
	d := declaration{name: name, line: number}
	for _, member := range members {
		if err := p.admit(int64(member)); err != nil {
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
		p.logs[rank] = &rankLog{Log: job.Log{File: p.file}, open: map[int64]int{}, last: map[job.GroupID]int64{}}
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
	signature := job.Bare(job.ParseOp(l.op))
	signature.Type = words.Fold(l.elementType)
	signature.Count = l.count.or(job.Unknown)
	if l.count.or(0) < 0 {
		return fmt.Errorf(`"count" is %d, but must not be negative`, l.count.value)
	}
	if signature.Op.PointToPoint() {
		signature.Peer = model.Rank(l.peer.or(int64(job.NoRank)))
		signature.Tag = l.tag.value
		if signature.Op == job.Send && !l.peer.given {
			return errors.New(`a send has no "peer"`)
		}
	} else {
		signature.Root = model.Rank(l.root.or(job.Unknown))
		signature.Operator = words.Fold(l.operator)
		last := log.last[call.Group]
		call.Number = l.number.or(last + 1)
		if call.Number >= model.RankLimit {
			return fmt.Errorf(`"number" is %d, but must be below %s`, call.Number, words.Limit(model.RankLimit))
		}
		if call.Number <= last {
			return fmt.Errorf(`"number" is %d, but must be above %d: a group's collectives count up from 1`, call.Number, last)
		}
		log.Partial = log.Partial || call.Number > last+1
		log.last[call.Group] = call.Number
	}
	call.Signature = p.signatures.Share(signature)
	call.Async = !l.blocking
	call.Stack = p.stack(l)
	if l.id.given && call.State != job.Finished {
		if _, taken := log.open[l.id.value]; taken {
			return fmt.Errorf("the id %d is that of a call that has not finished", l.id.value)
		}
		log.open[l.id.value] = len(log.Calls)
	}
	log.Calls = append(log.Calls, call)
	return nil
}

// stack keeps each frame as the text that it was given in.
func (p *part) stack(l line) *job.Stack {
	frames := l.frames
	if l.source != "" && !slices.Contains(frames, l.source) {
		frames = append([]string{l.source}, frames...)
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
