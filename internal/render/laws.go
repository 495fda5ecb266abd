package render

import (
	"fmt"
	"io"

	"github.com/tilecheck/tilecheck/spec"
)

// WriteLaws lists laws with their statements, for a terminal or as a Markdown table.
func WriteLaws(w io.Writer, laws []spec.Law, markdown bool) error {
	var p page
	if markdown {
		p.line("| law | statement |\n| --- | --- |")
	}
	for _, law := range laws {
		if markdown {
			p.line(fmt.Sprintf("| `%s` | %s |", law, law.Statement()))
		} else {
			p.wrap(fmt.Sprintf("%-32s", law), law.Statement())
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}
