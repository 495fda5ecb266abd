package tablefile

import (
	"bytes"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

const (
	// maxTitleRows is how far down a table its header is looked for, not counting comments and blank lines.
	maxTitleRows = 100
	// maxTitleComments is how many comments are looked at, for a header that is written as one. Of any more, the
	// last above a row always is, since columns that are read the wrong way round would change the verdict.
	maxTitleComments = 1000
)

// topLine is one of the first lines of a file that is not blank.
type topLine struct {
	// text lacks the # of a comment.
	text    []byte
	comment bool
	// number counts lines from 1. The line is the bytes from offset up to end.
	number, offset, end int
}

// topLines returns the lines among which the table must start.
func topLines(source files.Source) ([]topLine, error) {
	var lines []topLine
	number, offset, rows := 0, 0, 0
	for text := range bytes.Lines(source.Text) {
		number++
		if len(text) > maxRowBytes {
			return nil, source.Errorf(number, "%w", errLongRow)
		}
		line := topLine{text: text, number: number, offset: offset, end: offset + len(text)}
		offset = line.end
		if isCommentLine(text) {
			line.text = text[1:]
			line.comment = true
		}
		blank := len(bytes.Trim(line.text, files.Separators+"\r\n")) == 0
		if blank {
			continue
		}
		if line.comment && len(lines) >= maxTitleComments && lines[len(lines)-1].comment {
			lines = lines[:len(lines)-1]
		}
		lines = append(lines, line)
		if !line.comment {
			rows++
		}
		if rows == maxTitleRows {
			break
		}
	}
	return lines, nil
}

// isCommentLine is true of a line that starts with #, unless it is a step such as "#N/A,3".
func isCommentLine(text []byte) bool {
	if text[0] != '#' {
		return false
	}
	cells := files.FieldsOf(text)
	damagedStep := len(cells) == 2 && isErrorCell(cells[0]) && files.IsNumber(cells[1])
	return !damagedStep
}

// leadingComments returns how many of the lines are comments before the first that is none.
func leadingComments(lines []topLine) int {
	if i := slices.IndexFunc(lines, func(line topLine) bool { return !line.comment }); i >= 0 {
		return i
	}
	return len(lines)
}

// firstRow returns the text of the first line that is no comment, or nil.
func firstRow(lines []topLine) []byte {
	if i := leadingComments(lines); i < len(lines) {
		return lines[i].text
	}
	return nil
}
