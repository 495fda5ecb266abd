// Package tracefile reads and writes traces: what each rank did in some rounds of one collective.
package tracefile

import (
	"bytes"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Format gives a [model.Trace].
var Format = &files.Format{
	Name:     "traces",
	OneRun:   true,
	Claims:   claims,
	InFolder: inFolder,
	Read:     files.ReadsText(Read),
}

var claims = files.ClaimsText(func(source files.Source) bool { return declaresTrace(source) || isArray(source) })

// inFolder looks at the head first, since a folder may hold large files of other kinds.
func inFolder(file *files.File) bool {
	head := file.Head()
	source, err := files.Decode(file.Name, bytes.NewReader(head), int64(len(head)))
	return err == nil && bytes.Contains(source.Text, []byte("tilecheck-")) && (declaresTrace(source) || claims(file))
}
