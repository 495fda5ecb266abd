package files

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// gzipMagic starts a gzipped file.
var gzipMagic = []byte{0x1f, 0x8b}

// isPlain reports whether a file starts as neither gzip nor any byte order mark does, and so needs no copying.
func isPlain(start []byte) bool { return len(start) > 0 && start[0] != gzipMagic[0] && start[0] < 0xef }

// unpacked undoes gzip and a byte order mark.
func unpacked(stream io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(stream)
	stream = buffered
	magic, _ := buffered.Peek(len(gzipMagic))
	if isPlain(magic) {
		return stream, nil
	}
	if bytes.Equal(magic, gzipMagic) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		stream = unzipped
	}
	return transform.NewReader(stream, unicode.BOMOverride(transform.Nop)), nil
}

// LogHead is [File.Head] for a log, which may be gzipped or have a byte order mark.
func (f *File) LogHead() []byte {
	raw := f.Head()
	if isPlain(raw) {
		return raw
	}
	stream, err := unpacked(bytes.NewReader(raw))
	if err != nil {
		return nil
	}
	head, _ := io.ReadAll(io.LimitReader(stream, headBytes)) // the head of a gzipped file ends early
	return head
}

// ReadLog hands the bytes of a log, which may be gzipped or have a byte order mark, to read.
func (f *File) ReadLog(read func(io.Reader) error) error {
	raw, err := f.Open()
	if err != nil {
		return err
	}
	defer raw.Close()
	stream, err := unpacked(raw)
	if err != nil {
		stream = unreadable{err}
	}
	return read(stream)
}

// unreadable is a log whose gzip header is damaged, which its reader then treats like damage further on.
type unreadable struct{ err error }

func (u unreadable) Read([]byte) (int, error) { return 0, u.err }

// Names returns the names of some files.
func Names(group []*File) []string {
	names := make([]string, len(group))
	for i, file := range group {
		names[i] = file.Name
	}
	return names
}

// OneOrMany names some files that are read together: a file by itself, and many by the folder that they share.
func OneOrMany(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	shared := filepath.Dir(names[0])
	for _, name := range names {
		for shared != filepath.Dir(shared) && !strings.HasPrefix(filepath.Clean(name), shared+string(filepath.Separator)) {
			shared = filepath.Dir(shared)
		}
	}
	return shared
}

// Distinct sorts files by name and drops those that were given twice.
func Distinct(group []*File) []*File {
	byName := func(a, b *File) int { return strings.Compare(filepath.Clean(a.Name), filepath.Clean(b.Name)) }
	return slices.CompactFunc(slices.SortedFunc(slices.Values(group), byName), func(a, b *File) bool { return byName(a, b) == 0 })
}
