// Package tracefile reads and writes traces: what each rank did in some rounds of one collective.
package tracefile

import "github.com/tilecheck/tilecheck/internal/formats/files"

// Format gives a [model.Trace].
var Format = &files.Format{
	Name:   "traces",
	OneRun: true,
	Claims: files.ClaimsText(func(source files.Source) bool { return declaresTrace(source) || isArray(source) }),
	Read:   files.ReadsText(Read),
}
