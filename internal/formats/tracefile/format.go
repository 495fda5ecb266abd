// Package tracefile reads and writes traces: what each rank did in some rounds of one collective.
package tracefile

import (
	"bytes"
	"context"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Format gives a [model.Trace].
var Format = &files.Format{
	Name:     "traces",
	OneRun:   true,
	Claims:   claims,
	InFolder: inFolder,
	Adopts:   lacksHeader,
	Read: func(ctx context.Context, group []*files.File, flags files.Header) ([]files.Subject, error) {
		if file := group[0]; lacksHeader(file) && !claims(file) {
			return nil, fmt.Errorf("%s: it lies among traces but has no header: each file is a trace of its own, "+
				"so join the logs of one run with cat", file.Name)
		}
		return files.ReadsText(Read)(ctx, group, flags)
	},
}

var claims = files.ClaimsText(func(source files.Source) bool { return declaresTrace(source) || isArray(source) })

// inFolder looks at the head first, since a folder may hold large files of other kinds.
func inFolder(file *files.File) bool {
	head := file.Head()
	source, err := files.Decode(file.Name, bytes.NewReader(head), int64(len(head)))
	return err == nil && bytes.Contains(source.Text, []byte("tilecheck-")) && (declaresTrace(source) || claims(file))
}

// lacksHeader is true of a log that is empty, is cut off in its first line, or starts with an event.
func lacksHeader(file *files.File) bool {
	head := bytes.TrimSpace(file.Head())
	firstLine, _, whole := bytes.Cut(head, []byte("\n"))
	cutOff := !whole && bytes.HasPrefix(head, []byte("{")) && !bytes.HasSuffix(head, []byte("}"))
	return len(head) == 0 || cutOff || bytes.Contains(firstLine, []byte(`"event"`))
}
