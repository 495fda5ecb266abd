package files

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Preamble returns the length of the title or comment lines above the first line that opens JSON.
func (s Source) Preamble() int {
	offset := 0
	for line := range bytes.Lines(s.Text) {
		if !IsTitle(bytes.TrimSpace(line)) {
			return offset
		}
		offset += len(line)
	}
	return 0
}

// IsTitle is false of whatever may be JSON, a piece of it, or a row of numbers.
func IsTitle(line []byte) bool {
	switch {
	case len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")):
		return true
	case bytes.ContainsAny(line, "{}") || bytes.Contains(line, []byte(`":`)):
		return false
	case bytes.ContainsAny(line, `[]"`):
		return bytes.IndexFunc(line, unicode.IsLetter) == 0
	}
	return !IsRowOfNumbers(line)
}

// FieldsOf splits a line at every separator at once.
func FieldsOf(line []byte) []string {
	return strings.FieldsFunc(string(line), func(r rune) bool { return strings.ContainsRune(Separators+"\"\r\n", r) })
}

// IsRowOfNumbers reports whether a line starts as a row of numbers does and has no word near its start.
func IsRowOfNumbers(line []byte) bool {
	cells := FieldsOf(line[:min(len(line), 200)])
	return len(cells) > 0 && IsNumber(cells[0]) && !slices.ContainsFunc(cells, func(cell string) bool {
		return !IsNumber(cell) && strings.ContainsFunc(cell, unicode.IsLetter)
	})
}

// Separators are what people put between the cells of a row. A space comes last, because titles have them too.
const Separators = ",;\t| "

// IsJSON reports whether the file is meant as JSON, by its name or by how it starts.
func (s Source) IsJSON() bool {
	body := bytes.TrimSpace(s.Text[s.Preamble():])
	return bytes.HasPrefix(body, []byte("{")) || bytes.HasPrefix(body, []byte("[")) ||
		strings.HasPrefix(strings.ToLower(filepath.Ext(s.Name)), ".json")
}
