package formats

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// An Input is files that are read together.
type Input struct {
	Format *files.Format
	Files  []*files.File
	// Paths name these files on a command line. A folder that was given stands for files that are joined,
	// since there may be thousands.
	Paths []string
}

// Read reads the files. The flags override what they say.
func (in Input) Read(ctx context.Context, flags files.Header) ([]files.Subject, error) {
	return in.Format.Read(ctx, in.Files, flags)
}

// Inputs yields the inputs that some paths hold. A path is a file, a folder, or "-" for stdin. A file that
// is read alone comes in its turn, so only one such is in memory at a time. Files that are joined come last.
func Inputs(paths []string, stdin io.Reader) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		var joined joiner
		named := make([]*files.File, len(paths))
		for i, path := range paths {
			named[i] = files.Named(path, stdin)
		}
		// Few command lines have a file that needs the others to be recognised.
		together := sync.OnceValue(func() []claimedFile { return sortOut(named) })
		for i, path := range paths {
			found, err := filesAt(named[i], func() *files.Format { return together()[i].format })
			if err != nil {
				yield(Input{}, err)
				return
			}
			for _, f := range found {
				if f.format.JoinKey != nil {
					joined.add(f, path)
					continue
				}
				if !yield(Input{Format: f.format, Files: []*files.File{f.File}, Paths: []string{f.Name}}, nil) {
					return
				}
				f.Release()
			}
		}
		for _, input := range joined.inputs {
			if !yield(*input, nil) {
				return
			}
		}
	}
}

// filesAt returns a file that was named, or those files of a folder that some format picks. Adopter gives the
// format that the file has among the others that were named, or nil.
func filesAt(named *files.File, adopter func() *files.Format) ([]claimedFile, error) {
	if entries, err := os.ReadDir(named.Name); err == nil && named.Name != "-" {
		return filesIn(named.Name, entries)
	}
	// It is no folder, and reading it says what else is wrong.
	format := claimant(named)
	if format == nil {
		format = adopter()
	}
	if format != nil {
		return []claimedFile{{named, format}}, nil
	}
	format, err := guess(named)
	return []claimedFile{{named, format}}, err
}

func filesIn(folder string, entries []os.DirEntry) ([]claimedFile, error) {
	var listed []*files.File
	for _, entry := range entries {
		listed = append(listed, files.Named(filepath.Join(folder, entry.Name()), nil))
	}
	found := sortOut(listed)
	present := map[*files.Format]bool{}
	for _, f := range found {
		present[f.format] = true
	}
	found = slices.DeleteFunc(found, func(f claimedFile) bool {
		return f.format == nil || slices.ContainsFunc(f.format.YieldsTo, func(better *files.Format) bool { return present[better] })
	})
	if len(found) == 0 {
		inFolders := names(func(format *files.Format) bool { return format.InFolder != nil })
		return nil, fmt.Errorf("%s: the folder has no %s; name other files one by one", folder, inFolders)
	}
	return found, nil
}

// joiner gathers the files that are read together, in the order of each group's first file.
type joiner struct {
	inputs []*Input
	byKey  map[joinKey]*Input
}

type joinKey struct {
	format *files.Format
	key    string
}

// add takes a file that was found at a path, which is its own or its folder's.
func (j *joiner) add(f claimedFile, path string) {
	key := joinKey{f.format, f.format.JoinKey(f.File)}
	f.Release()
	if j.byKey == nil {
		j.byKey = map[joinKey]*Input{}
	}
	input := j.byKey[key]
	if input == nil {
		input = &Input{Format: f.format}
		j.byKey[key] = input
		j.inputs = append(j.inputs, input)
	}
	input.Files = append(input.Files, f.File)
	if len(input.Paths) == 0 || input.Paths[len(input.Paths)-1] != path {
		input.Paths = append(input.Paths, path)
	}
}
