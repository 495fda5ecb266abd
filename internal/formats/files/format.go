package files

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// A Format is a kind of file that can be checked.
type Format struct {
	// Name is what the manual calls such files, in the plural.
	Name string
	// Extensions are those that give a file to this format, whatever it holds.
	Extensions []string
	// OneRun is true of files that record what happened, and so leave nothing to explore.
	OneRun bool
	// Claims, if set, recognises a file by its content. A format whose files may be large or binary
	// looks only at [File.Head].
	Claims func(*File) bool
	// Resembles takes a file that no format claims or adopts, so that the reader can say what is wrong with it.
	Resembles func(*File) bool
	// InFolder picks this format's files when a folder is given. Without it, files must be named one by one.
	InFolder func(*File) bool
	// YieldsTo lists formats that are better evidence. In a folder that has their files, this format's are skipped.
	YieldsTo []*Format
	// Searches recognises a file by reading it to its end. It is asked only of one that nothing else has recognised.
	Searches func(*File) bool
	// Adopts is asked of a file that nothing has recognised, if it was given with one of this format and has the
	// same extension. A process that dies early leaves such a file, and a run must not be judged without it.
	Adopts func(*File) bool
	// JoinKey is the same for the files that must be read together. Without it, each file is read alone.
	JoinKey func(*File) string
	// Read reads one file, or all that have one JoinKey. The flags override what they say.
	Read func(ctx context.Context, group []*File, flags Header) ([]Subject, error)
}

// A Subject is one thing to judge.
type Subject struct {
	// Name is what the report calls it.
	Name string
	// Noun is the thing itself: [Schedules], a [Program], a [model.Trace] or a [model.Traffic].
	Noun any
}

// Schedules hands each schedule of a file to visit, with the line on which it starts. A file may hold
// millions, so they are read as they are visited.
type Schedules func(visit func(s model.Schedule, line int)) error

// Program is a program that a file holds.
type Program struct {
	*program.Program
	// MinBuffer is the fewest messages that a connection holds in the runtimes that load such files.
	MinBuffer int
	// Rounds is how many calls in a row are checked unless --rounds says otherwise. 0 means one.
	Rounds int
	// Assumes lists what a verdict takes for granted about such files, as phrases for its bound.
	Assumes []string
	// MSCCL is set for MSCCL XML, which also says how the runtimes would run the program.
	MSCCL *msccl.Mode
}

// ClaimsText makes a [Format.Claims] from a test of a file's whole text.
func ClaimsText(test func(Source) bool) func(*File) bool {
	return func(file *File) bool {
		source, err := file.Text()
		return err == nil && test(source)
	}
}

// ReadsText makes a [Format.Read] from a reader of one file's whole text, which gives one noun.
func ReadsText[Noun any](read func(context.Context, Source, Header) (Noun, error),
) func(context.Context, []*File, Header) ([]Subject, error) {
	return func(ctx context.Context, group []*File, flags Header) ([]Subject, error) {
		source, err := group[0].Text()
		if err != nil {
			return nil, err
		}
		noun, err := read(ctx, source, flags)
		if err != nil {
			return nil, err
		}
		return []Subject{{Name: source.Name, Noun: noun}}, nil
	}
}
