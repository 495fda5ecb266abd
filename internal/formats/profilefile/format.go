// Package profilefile reads what Open MPI's monitoring writes: for each rank, a file of what it sent.
package profilefile

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Format joins the files of one run into a [model.Traffic].
var Format = &files.Format{
	Name:       "Open MPI .prof files",
	Extensions: []string{".prof"},
	OneRun:     true,
	Claims: files.ClaimsText(func(source files.Source) bool {
		return bytes.HasPrefix(bytes.TrimSpace(source.Text), []byte(profileHeading))
	}),
	InFolder: func(file *files.File) bool { return file.HasExtension(".prof") },
	JoinKey:  runName,
	Read:     readRun,
}

// runName is what the profiles of one run share: PREFIX. of PREFIX.RANK.prof.
func runName(file *files.File) string {
	return strings.TrimRight(strings.TrimSuffix(file.Name, filepath.Ext(file.Name)), "0123456789")
}

func readRun(_ context.Context, run []*files.File, flags files.Header) ([]files.Subject, error) {
	var sources []files.Source
	for _, file := range run {
		source, err := file.Text()
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	traffic, err := Read(sources, flags)
	if err != nil {
		return nil, err
	}
	return []files.Subject{{Name: runName(run[0]) + "*.prof", Noun: traffic}}, nil
}
