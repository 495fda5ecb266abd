// Package mscclfile reads the XML schedules that MSCCL and RCCL run.
package mscclfile

import (
	"bytes"
	"context"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model/program"
)

// Format gives a program for each mode that a file must be right in.
var Format = &files.Format{
	Name: "MSCCL XML",
	Claims: files.ClaimsText(func(source files.Source) bool {
		return bytes.HasPrefix(bytes.TrimSpace(source.Text), []byte("<"))
	}),
	Read: readModes,
}

func readModes(_ context.Context, group []*files.File, flags files.Header) ([]files.Subject, error) {
	source, err := group[0].Text()
	if err != nil {
		return nil, err
	}
	modes, err := Read(source)
	if err != nil {
		return nil, err
	}
	var subjects []files.Subject
	for _, mode := range modes {
		if err := flags.Admits(mode.Program); err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		name := source.Name
		if len(modes) > 1 {
			name += " (" + modeOf(mode.Program) + ")"
		}
		subjects = append(subjects, files.Subject{Name: name, Noun: mode})
	}
	return subjects, nil
}

func modeOf(p *program.Program) string {
	if p.Ranks[0].InPlace {
		return "in place"
	}
	return "out of place"
}
