package ncclfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// logFile is the records of one file that are judged.
type logFile struct {
	name    string
	records []record
	// threads holds each thread that printed anything.
	threads map[thread]*thread
	calls   map[callRecord]*callRecord
	// damage says why the file could not be read to its end.
	damage string
}

// A thread is who printed a record. Host may have the program's own output glued to its front.
type thread struct {
	host             string
	pid, tid, device int
}

// A record has one of init, call and shape.
type record struct {
	*thread
	line  int32
	init  *initRecord
	call  *callRecord
	shape *shapeRecord
}

// pointer is a communicator's address, which is unique only within a process and until it is destroyed.
type pointer string

// marker is in every record, after its header.
var marker = []byte("] NCCL INFO ")

// maxLineBytes is the longest line that is looked at whole. A record is at most a few kilobytes.
const maxLineBytes = 1 << 20

// eachLine calls visit with each line and its number until that returns false. Whole is false if no line end follows.
func eachLine(file *files.File, visit func(line []byte, number int, whole bool) bool) error {
	return file.ReadLog(func(stream io.Reader) error {
		lines := bufio.NewReaderSize(stream, maxLineBytes)
		for number := 1; ; {
			line, err := lines.ReadSlice('\n')
			if !visit(line, number, err == nil) || errors.Is(err, io.EOF) {
				return nil
			}
			if err == nil {
				number++
			} else if !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
		}
	})
}

func readFile(ctx context.Context, file *files.File) (*logFile, error) {
	log := &logFile{name: file.Name, threads: map[thread]*thread{}, calls: map[callRecord]*callRecord{}}
	err := eachLine(file, func(line []byte, number int, whole bool) bool {
		log.addLine(line, int32(number), whole)
		return ctx.Err() == nil
	})
	if err != nil && len(log.threads) == 0 {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	if err != nil {
		log.damage = err.Error()
	}
	return log, nil
}

// addLine takes the records of a line, from the last back, since the header of each ends the text of the one before.
func (f *logFile) addLine(line []byte, number int32, whole bool) {
	first := len(f.records)
	for {
		at := bytes.LastIndex(line, marker)
		if at < 0 {
			break
		}
		text := line[at+len(marker):]
		if before, _, found := bytes.Cut(text, []byte("\r")); found {
			text = before
			whole = true
		}
		var who thread
		var ok bool
		line, who, ok = cutHeader(line[:at])
		if ok {
			if f.threads[who] == nil {
				f.threads[who] = new(who)
			}
			f.addRecord(record{thread: f.threads[who], line: number}, string(bytes.TrimSpace(text)), whole)
		}
		whole = false
	}
	slices.Reverse(f.records[first:])
}

// cutHeader takes "HOST:PID:TID [DEVICE" off the end of some text.
func cutHeader(text []byte) (before []byte, who thread, ok bool) {
	for _, field := range []struct {
		number *int
		after  string
	}{{&who.device, " ["}, {&who.tid, ":"}, {&who.pid, ":"}} {
		rest := bytes.TrimRight(text, "0123456789")
		n, err := strconv.Atoi(string(text[len(rest):]))
		if err != nil || !bytes.HasSuffix(rest, []byte(field.after)) {
			return text, who, false
		}
		*field.number = n
		text = rest[:len(rest)-len(field.after)]
	}
	before = bytes.TrimRightFunc(text, func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_' || r == '.'
	})
	const maxHostBytes = 255
	who.host = string(text[max(len(before), len(text)-maxHostBytes):])
	return before, who, true
}

func (f *logFile) addRecord(r record, text string, whole bool) {
	if call, ok := parseCall(text); ok {
		if f.calls[call] == nil {
			call.comm = pointer(strings.Clone(string(call.comm)))
			f.calls[call] = new(call)
		}
		r.call = f.calls[call]
	} else {
		r.init = parseInit(text)
		r.shape = parseShape(text, whole)
	}
	if r.call != nil || r.init != nil || r.shape != nil {
		f.records = append(f.records, r)
	}
}
