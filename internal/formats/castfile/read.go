package castfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
)

// linesPerPoll is how often a reader looks at its context.
const linesPerPoll = 4096

// reader reads the files of one log, a line at a time.
type reader struct {
	flags files.Header
	// log is nil until a header has been read. Until then, the files and the events wait.
	log          *castlog.Log
	waitingFiles []*castlog.File
	waiting      []waitingLine
	// headerLine is the first header, and headerAt its place.
	headerLine []byte
	headerAt   string
	skipped    int

	record *jsonfile.Line
	// sets has the destinations by the text of "to".
	sets map[string]*castlog.Set
}

type waitingLine struct {
	source *files.File
	file   *castlog.File
	number int
	text   []byte
}

// Read reads files as one log. If ctx ends, it returns the events so far, with no log said to be whole
// that was not read to its end.
func Read(ctx context.Context, group []*files.File, flags files.Header) (*castlog.Log, error) {
	if err := checkFlags(flags); err != nil {
		return nil, fmt.Errorf("%s: %w", nameOf(group), err)
	}
	r := reader{flags: flags, record: jsonfile.NewLine(keyNames), sets: map[string]*castlog.Set{}}
	for _, file := range headerFirst(group) {
		err := file.ReadLog(func(stream io.Reader) error { return r.readFile(ctx, file, stream) })
		if err != nil {
			return nil, err
		}
	}
	if r.log == nil {
		return nil, r.noHeader(group)
	}
	r.log.Skipped = r.skipped
	return r.log, nil
}

// headerFirst moves a file that starts with the header to the front, so that few events have to wait for it.
func headerFirst(group []*files.File) []*files.File {
	at := slices.IndexFunc(group, func(file *files.File) bool { return surveyHead(file) == aHeader })
	if at <= 0 {
		return group
	}
	return slices.Concat(group[at:at+1], group[:at], group[at+1:])
}

// nameOf is a file's name, or that of the folder which several share.
func nameOf(group []*files.File) string {
	if len(group) == 1 {
		return group[0].Name
	}
	folder := filepath.Dir(group[0].Name)
	if folder == "." || slices.ContainsFunc(group, func(file *files.File) bool { return filepath.Dir(file.Name) != folder }) {
		return group[0].Name + " and " + words.Count(len(group)-1, "other file")
	}
	return fmt.Sprintf("%s (%s)", folder, words.Count(len(group), "file"))
}

func (r *reader) noHeader(group []*files.File) error {
	err := fmt.Errorf(`%s: the cast log has no header; one file needs a line such as {"format": %q, "ranks": 4}`,
		nameOf(group), Version)
	for _, file := range r.waitingFiles {
		if file.Damaged > 0 {
			return fmt.Errorf("%w, and line %d of %s is not one whole JSON object", err, file.Damaged, file.Name)
		}
	}
	return err
}

func (r *reader) readFile(ctx context.Context, source *files.File, stream io.Reader) error {
	file := &castlog.File{Name: source.Name}
	if r.log == nil {
		r.waitingFiles = append(r.waitingFiles, file)
	} else {
		r.log.Begin(file)
	}
	// unfinished is the last line so far, if that stops in the middle of its JSON.
	unfinished := 0
	lines := files.NewLines(stream)
	for lines.Scan() && (lines.Number%linesPerPoll != 0 || ctx.Err() == nil) {
		number := lines.Number
		line := lines.Trimmed()
		if len(line) == 0 {
			continue
		}
		markDamaged(file, unfinished)
		unfinished = 0
		if !isObject(line) {
			r.skipped++
			continue
		}
		switch err := r.record.Scan(line); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			unfinished = number
		case err != nil:
			markDamaged(file, number)
		default:
			if err := r.take(source, file, number, line); err != nil {
				return err
			}
		}
	}
	// Whoever was cut off was still writing, whatever an earlier line says of all logs.
	file.Closed = file.Closed && unfinished == 0 && ctx.Err() == nil
	if err := lines.Err(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	return nil
}

func markDamaged(file *castlog.File, number int) {
	if file.Damaged == 0 {
		file.Damaged = number
	}
}

func placed(file *castlog.File, number int, err error) error {
	if err == nil {
		return nil
	}
	return files.Source{Name: file.Name}.Errorf(number, "%w", err)
}

// take handles the line that has just been scanned.
func (r *reader) take(source *files.File, file *castlog.File, number int, line []byte) error {
	r.noteUnknownKeys(source, number)
	switch {
	case r.record.Has(keyEvent), r.record.Raw(keyEvent) != nil && r.record.Has(keyRank) && r.record.Has(keyID):
	case r.record.Has(keyFormat):
		return r.takeHeader(file, number, line)
	default:
		r.skipped++
		return nil
	}
	switch {
	case number > math.MaxInt32:
		return placed(file, number, fmt.Errorf("the file is past the limit of %s lines", words.Limit(math.MaxInt32)))
	case eventOf(r.record) == "end" && !r.record.Has(keyRank):
		file.Closed = true
	case r.log == nil:
		r.waiting = append(r.waiting, waitingLine{source, file, number, bytes.Clone(line)})
	default:
		return placed(file, number, r.addEvent(number))
	}
	return nil
}

// noteUnknownKeys passes over a line that is no event, unless only the spelling of "event" keeps it from being one.
func (r *reader) noteUnknownKeys(source *files.File, number int) {
	if !r.record.HasUnknownKeys() || !r.record.Has(keyEvent) && !r.record.HasNearMiss(keyEvent, eventNames) {
		return
	}
	wanted := jsonfile.Keys(keyEvent, keyRank) | keysOf[eventOf(r.record)]
	if r.log != nil && r.log.SharedClock {
		wanted |= jsonfile.Keys(keyBegin, keyEnd)
	}
	r.record.NoteUnknownKeys(source, number, wanted)
}

func (r *reader) takeHeader(file *castlog.File, number int, line []byte) error {
	if bytes.Equal(line, r.headerLine) {
		return nil
	}
	header, err := readHeader(line, string(r.record.Text(keyFormat)), r.flags.Members)
	if err != nil {
		return placed(file, number, err)
	}
	if r.log != nil {
		if !sameHeader(header, r.log.Header) {
			return placed(file, number, fmt.Errorf("this header differs from the one at %s; "+
				"cast logs that are checked together are one run", r.headerAt))
		}
		return nil
	}
	r.headerLine = bytes.Clone(line)
	r.headerAt = fmt.Sprintf("%s:%d", file.Name, number)
	r.log, err = castlog.New(header)
	if err != nil {
		return placed(file, number, err)
	}
	return r.addWaiting()
}

// addWaiting adds the events that came before the header.
func (r *reader) addWaiting() error {
	for _, file := range r.waitingFiles {
		r.log.Begin(file)
		for ; len(r.waiting) > 0 && r.waiting[0].file == file; r.waiting = r.waiting[1:] {
			line := r.waiting[0]
			_ = r.record.Scan(line.text) // it has been scanned before
			r.noteUnknownKeys(line.source, line.number)
			if err := r.addEvent(line.number); err != nil {
				return placed(file, line.number, err)
			}
		}
	}
	r.waiting = nil
	return nil
}
