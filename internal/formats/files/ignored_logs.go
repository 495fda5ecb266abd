package files

import (
	"fmt"
	"os"
	"slices"
)

// Ignore records an unknown key on a line of a log. Meant is as in [IgnoredKey].
func (f *File) Ignore(name, meant string, line int) {
	f.ignored.addOnce(IgnoredKey{Name: name, Meant: meant, Place: fmt.Sprint("line ", line)})
}

// IgnoredIn returns the keys that [File.Ignore] has recorded in some logs.
func IgnoredIn(logs []*File) *Ignored {
	var all Ignored
	for _, log := range logs {
		for _, key := range log.ignored.Keys {
			placed := *key
			if len(logs) > 1 {
				placed.Place += " of " + log.Name
			}
			all.addOnce(placed)
		}
	}
	return &all
}

// Corrected returns the same log, to be read as if some near misses were spelt as they may have been meant.
// It returns nil for a pipe, which cannot be read again.
func (f *File) Corrected(keys ...*IgnoredKey) *File {
	if f.pipe != nil && f.text == nil && !isEmpty(f.Name) {
		return nil
	}
	return &File{Name: f.Name, text: f.text, corrections: keys}
}

// isEmpty tells an empty file from a pipe, since both are opened only once.
func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// Corrects reports whether a key of a log is to be read as another.
func (f *File) Corrects(name, meant string) bool {
	return slices.ContainsFunc(f.corrections, func(key *IgnoredKey) bool { return key.Name == name && key.Meant == meant })
}
