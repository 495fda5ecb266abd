// Package files is what every reader and writer shares: a file as a stream of bytes or as text, the
// numbers that people type, errors that name their place, and what a [Format] is.
package files

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// headBytes is how much of a file [File.Head] gives.
const headBytes = 64 << 10

// A File is read only as far as somebody asks. It is not safe for concurrent use.
type File struct {
	// Name is the path as the user gave it, or "-" for standard input.
	Name string
	// pipe is set for a file that cannot be opened twice, such as standard input.
	pipe *bufio.Reader
	// size is the length in bytes, or 0 if that is not known.
	size int64

	// text and textErr are the answer of Text, once it has been asked.
	text    *Source
	textErr error

	// ignored and corrections are for a log that is read a line at a time. A whole text has its own in its [Source].
	ignored     Ignored
	corrections []*IgnoredKey
}

// Named returns the file at a path, or stdin if the path is "-".
func Named(path string, stdin io.Reader) *File {
	if path == "-" {
		return Streaming(path, stdin)
	}
	return &File{Name: path}
}

// Streaming returns a file whose bytes come from a stream.
func Streaming(name string, stream io.Reader) *File {
	return &File{Name: name, pipe: bufio.NewReaderSize(stream, headBytes), size: sizeOf(stream)}
}

// Holding returns a file whose text is known already.
func Holding(source Source) *File { return &File{Name: source.Name, text: &source} }

// Open returns the bytes of the file. Those of a pipe can be taken only once.
func (f *File) Open() (io.ReadCloser, error) {
	if f.text != nil {
		return io.NopCloser(bytes.NewReader(f.text.Text)), nil
	}
	if f.pipe != nil {
		return io.NopCloser(f.pipe), nil
	}
	file, err := os.Open(f.Name)
	if err != nil {
		return nil, pathError(f.Name, err)
	}
	f.size = sizeOf(file)
	if f.size > 0 {
		return file, nil
	}
	f.pipe = bufio.NewReaderSize(file, headBytes)
	return io.NopCloser(f.pipe), nil
}

// Head returns the first 64 KiB, without using them up. It is empty for a file that cannot be read.
func (f *File) Head() []byte {
	stream, err := f.Open()
	if err != nil {
		return nil
	}
	defer stream.Close()
	if f.pipe != nil && f.text == nil {
		head, _ := f.pipe.Peek(headBytes) // a shorter file is no error
		return bytes.Clone(head)
	}
	head, _ := io.ReadAll(io.LimitReader(stream, headBytes)) // reading the file itself reports the error
	return head
}

// Text returns the whole file as UTF-8, and keeps it until [File.Release].
func (f *File) Text() (Source, error) {
	if f.text != nil {
		return *f.text, nil
	}
	if f.textErr != nil {
		return Source{}, f.textErr
	}
	stream, err := f.Open()
	if err != nil {
		return Source{}, err
	}
	defer stream.Close()
	source, err := Decode(f.Name, stream, f.size)
	if err != nil {
		f.textErr = err
		return Source{}, err
	}
	f.text = &source
	return source, nil
}

// Loaded returns the text, if it has been read and not yet released.
func (f *File) Loaded() (Source, bool) {
	if f.text == nil {
		return Source{}, false
	}
	return *f.text, true
}

// Release lets go of the text, if the file can be read again.
func (f *File) Release() {
	if f.pipe == nil && f.size > 0 {
		f.text = nil
	}
}

// HasExtension reports whether the name ends in one of some extensions, such as ".csv", in any letter case.
func (f *File) HasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(f.Name)))
}
