// Package programfile reads and writes programs: the steps of each rank, and what it passes to its calls.
package programfile

import (
	"context"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
)

// Format gives a [files.Program].
var Format = &files.Format{
	Name: "programs",
	Claims: files.ClaimsText(func(source files.Source) bool {
		return strings.HasPrefix(jsonfile.DeclaredFormat(source), "tilecheck-program/")
	}),
	Read: files.ReadsText(func(_ context.Context, source files.Source, flags files.Header) (files.Program, error) {
		p, err := Read(source)
		if err != nil {
			return files.Program{}, err
		}
		if err := flags.Admits(p); err != nil {
			return files.Program{}, fmt.Errorf("%s: %w", source.Name, err)
		}
		return files.Program{Program: p}, nil
	}),
}
