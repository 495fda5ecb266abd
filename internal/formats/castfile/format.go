// Package castfile reads and writes cast logs: JSON Lines, in one file or in a file for each process, which may
// also hold an application's other output.
package castfile

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
)

// Version is the "format" of a header.
const Version = "tilecheck-casts/1"

// Format joins all its files into one *castlog.Log.
var Format = &files.Format{
	Name:     "cast logs",
	OneRun:   true,
	Claims:   claims,
	InFolder: claims,
	Searches: searches,
	Adopts:   adopts,
	JoinKey:  func(*files.File) string { return "" },
	Read: func(ctx context.Context, group []*files.File, flags files.Header) ([]files.Subject, error) {
		log, err := Read(ctx, group, flags)
		if err != nil {
			return nil, err
		}
		return []files.Subject{{Name: nameOf(group), Noun: log}}, nil
	},
}

func claims(file *files.File) bool { return surveyHead(file) >= someEvents }

// searches finds the events of a file that has much other text first.
func searches(file *files.File) bool {
	if bytes.IndexByte(file.LogHead(), 0) >= 0 {
		return false // it is no text, and its first line may have no end
	}
	found := nothing
	_ = file.ReadLog(func(stream io.Reader) error { // a file that cannot be read is not taken
		found = survey(stream)
		return nil
	})
	return found >= someEvents
}

// adopts takes a file with no event, unless it is in another of tilecheck's formats. Leaving it out would let an
// end in the other files speak for its process.
func adopts(file *files.File) bool { return !namesOtherFormat(file.LogHead()) }

func namesOtherFormat(text []byte) bool {
	return bytes.Count(text, []byte(`"tilecheck-`)) > bytes.Count(text, []byte(`"tilecheck-casts/`))
}

// evidence is what shows that a file is part of a cast log.
type evidence int

const (
	nothing evidence = iota
	someEvents
	aHeader
)

func surveyHead(file *files.File) evidence { return survey(bytes.NewReader(file.LogHead())) }

// survey reads up to the first line that tells.
func survey(stream io.Reader) evidence {
	record := jsonfile.NewLine(keyNames)
	// A file of another format may have an end, but only beside other events or below its own header.
	var ends, foreign bool
	for lines := files.NewLines(stream); lines.Scan(); {
		line := lines.Trimmed()
		if bytes.IndexByte(line, 0) >= 0 {
			break
		}
		if !mayTell(line) {
			continue
		}
		if record.Scan(line) != nil {
			foreign = foreign || bytes.HasSuffix(line, []byte("},")) // an item of a list
			if namesOtherFormat(line) {
				return nothing
			}
			continue
		}
		format := bytes.ToLower(record.Text(keyFormat))
		switch event := eventOf(record); {
		case bytes.HasPrefix(format, []byte("tilecheck-casts/")):
			return aHeader
		case bytes.HasPrefix(format, []byte("tilecheck-")):
			return nothing
		case event == "end":
			ends = true
		case event == "crash" && record.Has(keyRank), slices.Contains(eventNames, event) && record.Has(keyID):
			return someEvents
		default:
			foreign = foreign || event != ""
		}
	}
	if ends && !foreign {
		return someEvents
	}
	return nothing
}

// mayTell spares the survey of a large file of another format from reading its JSON.
func mayTell(line []byte) bool {
	return slices.ContainsFunc([]string{"vent", "VENT", "tilecheck-", "TILECHECK-"}, func(word string) bool {
		return bytes.Contains(line, []byte(word))
	})
}

func isObject(line []byte) bool { return len(line) > 0 && line[0] == '{' }
