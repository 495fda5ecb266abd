package readertest

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// printer writes nouns as text, with the format's own writer where it has one.
type printer struct {
	strings.Builder
	brief bool
}

func (p *printer) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// when is some text if a condition holds, and otherwise empty.
func when(condition bool, format string, args ...any) string {
	if !condition {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (p *printer) input(ctx context.Context, in formats.Input, flags files.Header) error {
	subjects, err := in.Read(ctx, flags)
	if err != nil {
		return err
	}
	for _, subject := range subjects {
		p.linef("%s, as %s", subject.Name, in.Format.Name)
		if err := p.noun(subject.Noun); err != nil {
			return err
		}
	}
	source, loaded := in.Files[0].Loaded()
	if !loaded || source.IgnoredNote() == "" {
		source = files.Source{Name: "the logs", Ignored: files.IgnoredIn(in.Files)}
	}
	if source.IgnoredNote() != "" {
		p.linef("%s", source.IgnoredNote())
		for _, key := range source.Ignored.NearMisses() {
			p.linef("%s", source.Suggestion(key))
		}
	}
	return nil
}

func (p *printer) noun(noun any) error {
	switch noun := noun.(type) {
	case files.Schedules:
		return noun(func(s model.Schedule, line int) {
			p.linef("line %d: %s on %s%s, root %v: %v", line, s.Op, membersText(s.Members), when(s.Down.Len() > 0, " less %v", s.Down),
				s.Entries, s.Steps)
		})
	case files.Program:
		return p.program(noun)
	case model.Trace:
		return p.trace(noun)
	case *castlog.Log:
		return p.castLog(noun)
	case *job.Job:
		p.job(noun)
	case model.Traffic:
		p.linef("%s on %s, root %d%s", noun.Op, membersText(noun.Members), noun.Root,
			when(noun.Unrecorded.Len() > 0, ", without %v", noun.Unrecorded))
		for _, flow := range noun.Flows {
			p.linef("%v: %d bytes in %d%s", flow.Step, flow.Bytes, flow.Messages, when(flow.Application, ", the application's"))
		}
		for _, tally := range noun.Tallies {
			p.linef("%+v", tally)
		}
	default:
		return fmt.Errorf("a %T cannot be printed", noun)
	}
	return nil
}

func membersText(members model.Members) string {
	if tile, ok := members.(model.Tile); ok {
		return tile.String()
	}
	return fmt.Sprint(slices.Collect(model.Group{Members: members}.Live()))
}

// bare makes a program's JSON shorter to read.
var bare = strings.NewReplacer(`{"format": "tilecheck-program/1", `, "", `"name": "", `, "", `, "programs": [`, "",
	`{"rank": `, "rank ", `, "steps": []`, "", `, "steps": [`, "", `, "threads": []`, "", `, "threads": [[]]`, "", `, "threads": [[`, "",
	"],[]]", "\n  next thread", "],[", "\n  next thread", `{"do": `, "", `": `, "=", `, "`, " ", `"`, "")

// closers are what is then left of the JSON at the end of a line.
var closers = regexp.MustCompile(`(?m)(\}|^\])[\]},]*$`)

func (p *printer) program(file files.Program) error {
	if len(file.Calls) > 0 && !p.brief {
		var text strings.Builder
		if err := programfile.Write(&text, file.Program); err != nil {
			return err
		}
		p.linef("%s", closers.ReplaceAllString(bare.Replace(text.String()), ""))
	}
	for _, process := range file.Ranks {
		for _, a := range process.Arguments {
			p.linef("rank %d calls %s on %s, root %d, peer %d, group %q%s, %d bits: sends %v, receives %v", process.Rank, a.Op,
				membersText(a.Members), a.Root, a.Peer, a.Group, when(a.NonBlocking, ", without blocking"), a.IndexBits, a.Send, a.Receive)
		}
	}
	if file.MSCCL == nil {
		p.WriteString(when(file.Assumes != nil, "assumes %s\n", strings.Join(file.Assumes, "; ")))
		return nil
	}
	for _, runtime := range msccl.Runtimes {
		for _, obstacle := range file.MSCCL.Obstacles[runtime] {
			p.linef("%s, line %d: %s", runtime.Flag, obstacle.Line, obstacle.Why)
		}
	}
	for _, surprise := range file.MSCCL.Surprises {
		p.linef("%s", surprise)
	}
	return nil
}

func (p *printer) trace(trace model.Trace) error {
	var lines []int
	for _, e := range trace.Events {
		lines = append(lines, e.Line)
	}
	p.linef("events on the lines %v", lines)
	return tracefile.Write(p, trace)
}

func (p *printer) castLog(log *castlog.Log) error {
	for _, file := range log.Files {
		p.linef("%s%s%s", file.Name, when(file.Closed, ", closed"), when(file.Damaged > 0, ", damaged at line %d", file.Damaged))
	}
	var places []string
	for ref := range castlog.Ref(len(log.Events)) {
		places = append(places, log.Where(ref))
	}
	p.linef("events at %q; %d lines skipped", places, log.Skipped)
	return castfile.Write(p, log)
}

func (p *printer) job(j *job.Job) {
	p.linef("%s%s", words.Count(len(j.Logs), "rank"), when(j.Unrecorded != nil, ", without %v", j.Unrecorded))
	for _, note := range slices.Concat(j.Gaps, j.Remarks) {
		p.linef("%s", note)
	}
	if p.brief {
		return
	}
	for id, group := range j.Groups {
		p.linef("group %d %q: %v%s", id, group.Name, group.Members, when(group.Open, ", open"))
	}
	for _, c := range j.Channels {
		p.linef("group %d channel %d: order %v, ring %v, tree %v", c.Group, c.Number, c.Order, c.Ring, c.Tree)
	}
	for rank, log := range j.Logs {
		if log == nil {
			continue
		}
		p.linef("rank %d, %s%s%s%s%s", rank, log.File, when(log.Partial, ", partial"), when(log.Closed, ", closed"),
			when(len(log.Passed) > 0, ", passed %v", log.Passed), when(log.Damage != "", ", damaged: %s", log.Damage))
		for _, call := range log.Calls {
			p.call(call)
		}
	}
}

var stateNames = map[job.State]string{job.Unfinished: " unfinished", job.Retired: " retired", job.Finished: " finished"}

func (p *printer) call(c job.Call) {
	var frames string
	if c.Stack != nil {
		frames = fmt.Sprint(" at ", c.Stack.Frames)
	}
	p.linef("  %s%v in %d%s", when(c.Line != 0, "line %d: ", c.Line), c.Op, c.Group, strings.Join([]string{
		when(c.Number != 0, " #%d", c.Number), when(c.Count != job.Unknown, " count %d", c.Count), when(c.Type != "", " %s", c.Type),
		when(c.Operator != "", " %s", c.Operator), when(c.Root != job.Unknown, " root %d", c.Root),
		when(c.Peer != job.NoRank, " peer %d", c.Peer), when(c.Tag != 0, " tag %d", c.Tag), stateNames[c.State],
		when(c.Async, " async"), when(c.Batched, " batched"), frames,
	}, ""))
}
