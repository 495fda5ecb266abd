package formats

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/castfile"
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
		named := nameFiles(paths, stdin)
		for i, path := range paths {
			found, err := filesAt(named[i])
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

// claimedFile is a file with its format, which is nil until that is known.
type claimedFile struct {
	*files.File
	format *files.Format
}

// nameFiles returns a file for each path. Only those that are part of a cast log have their format yet,
// since that may depend on the others.
func nameFiles(paths []string, stdin io.Reader) []claimedFile {
	named := make([]claimedFile, len(paths))
	for i, path := range paths {
		named[i].File = files.Named(path, stdin)
		if mayBeCastLog(named[i].File) && castfile.Format.Claims(named[i].File) {
			named[i].format = castfile.Format
		}
	}
	adoptCastFiles(named)
	return named
}

// filesAt returns a file that was named, or those files of a folder that some format picks.
func filesAt(named claimedFile) ([]claimedFile, error) {
	if named.format != nil {
		return []claimedFile{named}, nil
	}
	path := named.Name
	entries, err := os.ReadDir(path)
	if err != nil || path == "-" { // it is no folder, and reading it says what else is wrong
		format, err := Of(named.File)
		return []claimedFile{{named.File, format}}, err
	}
	var found []claimedFile
	for _, entry := range entries {
		if entry.Type()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0 {
			continue // looking into it might wait for ever
		}
		file := files.Named(filepath.Join(path, entry.Name()), nil)
		picks := func(format *files.Format) bool { return format.InFolder != nil && format.InFolder(file) }
		found = append(found, claimedFile{File: file})
		if i := slices.IndexFunc(all, picks); i >= 0 {
			found[len(found)-1].format = all[i]
		}
		file.Release()
	}
	adoptCastFiles(found)
	found = slices.DeleteFunc(found, func(f claimedFile) bool { return f.format == nil })
	if len(found) == 0 {
		inFolders := names(func(format *files.Format) bool { return format.InFolder != nil })
		return nil, fmt.Errorf("%s: the folder has no %s; name other files one by one", path, inFolders)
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
