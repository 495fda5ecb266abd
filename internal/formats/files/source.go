package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tilecheck/tilecheck/internal/words"
)

// MaxFileBytes is the largest file that is read.
const MaxFileBytes = 1 << 30

// Source is the text of one file, in UTF-8.
type Source struct {
	Name string
	Text []byte
	// Ignored, if set, is where a reader records the keys that it does not know.
	Ignored *Ignored
	// HadByteOrderMark is true if the file began with one, which Text does not hold.
	HadByteOrderMark bool
}

// Load reads a file, or stdin if the path is "-".
func Load(path string, stdin io.Reader) (Source, error) { return Named(path, stdin).Text() }

// sizeOf returns the size of a regular file, and 0 for any other stream.
func sizeOf(r io.Reader) int64 {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// Decode decodes a stream of about the given size, or of unknown size if that is 0.
func Decode(name string, r io.Reader, size int64) (Source, error) {
	tooLarge := fmt.Errorf("%s: the file is past the limit of %s", name, words.Bytes(MaxFileBytes))
	if size > MaxFileBytes {
		return Source{}, tooLarge
	}
	limited := &io.LimitedReader{R: r, N: MaxFileBytes + 1}
	var start firstBytes
	blocks, err := readBlocks(transform.NewReader(io.TeeReader(limited, &start), unicode.BOMOverride(transform.Nop)), int(size))
	switch {
	case err != nil:
		return Source{}, pathError(name, err)
	case limited.N == 0:
		return Source{}, tooLarge
	}
	text := blocks[0]
	if len(blocks) > 1 {
		text = bytes.Join(blocks, nil)
	}
	text = plainLines(text)
	if len(bytes.TrimSpace(text)) == 0 {
		return Source{}, fmt.Errorf("%s: the file is empty, so there is nothing to check", name)
	}
	return Source{Name: name, Text: text, Ignored: new(Ignored), HadByteOrderMark: start.areByteOrderMark()}, nil
}

// firstBytes keeps the first two bytes that are written to it.
type firstBytes []byte

func (f *firstBytes) Write(data []byte) (int, error) {
	*f = append(*f, data[:min(len(data), 2-len(*f))]...)
	return len(data), nil
}

func (f *firstBytes) areByteOrderMark() bool {
	return slices.Contains([]string{"\xef\xbb", "\xfe\xff", "\xff\xfe"}, string(*f))
}

// readBlocks reads to the end without copying, so that a stream past the limit costs only the limit.
func readBlocks(r io.Reader, size int) ([][]byte, error) {
	const firstBlock, largestBlock = 4 << 10, 16 << 20
	var blocks [][]byte
	for size += firstBlock; ; size = min(2*size, largestBlock) {
		block, used := make([]byte, size), 0
		for used < size {
			n, err := r.Read(block[used:])
			if len(blocks) == 0 && used < firstBlock && bytes.IndexByte(block[used:min(used+n, firstBlock)], 0) >= 0 {
				return nil, errors.New("the file is not text: save it uncompressed, as UTF-8 or as UTF-16 with a byte-order mark")
			}
			used += n
			if errors.Is(err, io.EOF) {
				return append(blocks, block[:used]), nil
			} else if err != nil {
				return nil, err
			}
		}
		blocks = append(blocks, block)
	}
}

// plainLines ends each line with LF or CRLF, and drops the byte-order marks of files that were joined.
func plainLines(text []byte) []byte {
	for rest := text; ; {
		at := bytes.IndexByte(rest, '\r')
		if at < 0 {
			break
		}
		after := bytes.TrimLeft(rest[at:], "\r") // CRLF written in text mode on Windows has two
		if len(after) == 0 || after[0] != '\n' {
			for i := at; i < len(rest)-len(after); i++ {
				rest[i] = '\n'
			}
		}
		rest = after
	}
	if mark := []byte("\n\ufeff"); bytes.IndexByte(text, mark[1]) >= 0 && bytes.Contains(text, mark) {
		return bytes.ReplaceAll(text, mark, mark[:1])
	}
	return text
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
