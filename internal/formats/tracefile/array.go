package tracefile

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
)

// isArray reports whether the source is a trace that was saved as one JSON array.
func isArray(source files.Source) bool {
	body := bytes.TrimSpace(source.Text[source.Preamble():])
	return bytes.HasPrefix(body, []byte("[")) && declaresTrace(files.Source{Text: body[1:]}) && jsontext.Value(body).IsValid()
}

func declaresTrace(source files.Source) bool {
	return strings.HasPrefix(jsonfile.DeclaredFormat(source), "tilecheck-trace/")
}

// unwrap blanks out the brackets and commas of such an array, which leaves each record on its line.
func unwrap(source files.Source) {
	if !isArray(source) {
		return
	}
	body := bytes.TrimSpace(source.Text[source.Preamble():])
	r := jsonfile.NewReader(source)
	var commas []int
	_ = r.List(func() error { // it is valid
		if comma := bytes.IndexByte(source.Text[r.Offset():r.NextOffset()], ','); comma >= 0 {
			commas = append(commas, r.Offset()+comma)
		}
		return r.Skip()
	})
	for _, comma := range commas {
		source.Text[comma] = ' '
	}
	body[0], body[len(body)-1] = ' ', ' '
}
