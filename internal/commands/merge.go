package commands

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/reports"
)

// MergeFiles merges stored reports. A folder stands for its .json files.
func MergeFiles(paths []string, stdin io.Reader) (reports.Report, error) {
	var parts []reports.Part
	for _, path := range paths {
		found, err := ReportsIn(path)
		if err != nil {
			return reports.Report{}, err
		}
		for _, file := range found {
			source, err := files.Load(file, stdin)
			if err != nil {
				return reports.Report{}, err
			}
			read, err := reports.Read(source.Name, source.Text)
			if err != nil {
				return reports.Report{}, err
			}
			for _, report := range read {
				parts = append(parts, reports.Part{Name: file, Report: report})
			}
		}
	}
	return reports.Merge(parts...)
}

// ReportsIn returns the .json files of a folder. Any other path stands for itself.
func ReportsIn(path string) ([]string, error) {
	entries, err := os.ReadDir(path)
	if err != nil || path == "-" {
		return []string{path}, nil
	}
	var found []string
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			found = append(found, filepath.Join(path, entry.Name()))
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%s: the folder has no .json file, so there is nothing to merge", path)
	}
	return found, nil
}
