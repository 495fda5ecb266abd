// Package formats reads the files that people bring and writes the ones that they keep.
// A reader takes a [Source], and its errors name the file, the place and the cause.
package formats

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the largest file that is read.
const MaxFileBytes = 1 << 30

// Source is the text of one file, in UTF-8.
type Source struct {
	Name string
	Text []byte
}

// Load reads a file, or stdin if the path is "-".
func Load(path string, stdin io.Reader) (Source, error) {
	if path == "-" {
		return Read(path, stdin, 0)
	}
	file, err := os.Open(path)
	if err != nil {
		return Source{}, pathError(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Source{}, pathError(path, err)
	}
	return Read(path, file, info.Size())
}

// Read decodes a stream of about the given size, or of unknown size if that is 0.
func Read(name string, r io.Reader, size int64) (Source, error) {
	tooLarge := fmt.Errorf("%s: the file is past the limit of 1 GiB", name)
	if size > MaxFileBytes {
		return Source{}, tooLarge
	}
	limited := &io.LimitedReader{R: r, N: MaxFileBytes + 1}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := text.ReadFrom(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return Source{}, pathError(name, err)
	}
	if limited.N == 0 {
		return Source{}, tooLarge
	}
	if len(bytes.TrimSpace(text.Bytes())) == 0 {
		return Source{}, fmt.Errorf("%s: the file is empty, so there is nothing to check", name)
	}
	return Source{name, text.Bytes()}, nil
}

func pathError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Errorf returns an error that names the file and a line of it.
func (s Source) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %w", s.Name, line, fmt.Errorf(format, args...))
}

// LineAt returns the line, from 1, that holds a byte offset.
func (s Source) LineAt(offset int) int {
	return 1 + bytes.Count(s.Text[:min(offset, len(s.Text))], []byte("\n"))
}

// Kind is what a file holds.
type Kind int

// The kinds of file that check reads.
const (
	ScheduleJSON Kind = iota
	ScheduleTable
	Trace
	Program
	MSCCL
	Profile
)

// Kind tells what a file holds, from its extension where that is telling and otherwise its content.
func (s Source) Kind() Kind {
	switch strings.ToLower(filepath.Ext(s.Name)) {
	case ".csv", ".tsv":
		return ScheduleTable
	case ".prof":
		return Profile
	}
	body := bytes.TrimSpace(s.Text[s.preamble():])
	switch {
	case bytes.HasPrefix(s.Text, []byte("# POINT TO POINT")):
		return Profile
	case bytes.HasPrefix(bytes.TrimSpace(s.Text), []byte("<")):
		return MSCCL
	case !bytes.HasPrefix(body, []byte("{")) && !bytes.HasPrefix(body, []byte("[")) &&
		!strings.HasPrefix(strings.ToLower(filepath.Ext(s.Name)), ".json"):
		return ScheduleTable
	case s.declares("tilecheck-trace/"):
		return Trace
	case s.declares("tilecheck-program/"):
		return Program
	}
	return ScheduleJSON
}

// preamble returns the length of the title or comment lines above the first line that opens JSON.
// A line with a quotation mark outside a comment may be broken JSON, and so is never skipped.
func (s Source) preamble() int {
	offset := 0
	for line := range bytes.Lines(s.Text) {
		text := bytes.TrimSpace(line)
		comment := bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("//"))
		if !comment && bytes.ContainsAny(text, `{["`) {
			return offset
		}
		offset += len(line)
	}
	return 0
}

// declares reports whether the first JSON object's "format" starts with prefix.
func (s Source) declares(prefix string) bool {
	if !bytes.Contains(s.Text, []byte(prefix[:len(prefix)-1])) {
		return false
	}
	r, format := newJSONReader(s), ""
	_ = r.object([]string{"format"}, func(string) (err error) { // the file's own reader reports errors
		format, err = r.text()
		return errors.Join(err, io.EOF)
	})
	return strings.HasPrefix(format, prefix)
}
