package formats

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tablefile"
)

// adoptCastFiles gives to the cast log those files of a list that are part of it though their heads do not show
// that. Some have their first event after much other text. Others have none, because their process was killed
// early: they are told by having the extension of a file that is part of the log. Leaving out either kind would
// let an end in the other files speak for them.
func adoptCastFiles(list []claimedFile) {
	var extensions []string
	for i, f := range list {
		if f.format == nil && mayBeCastLog(f.File) && castfile.Holds(f.File) {
			list[i].format = castfile.Format
		}
		if list[i].format == castfile.Format {
			extensions = append(extensions, extensionOf(f.Name))
		}
		f.Release()
	}
	for i, f := range list {
		if f.format != nil || !slices.Contains(extensions, extensionOf(f.Name)) || !mayBeCastLog(f.File) {
			continue
		}
		if format, err := Of(f.File); err != nil || format == tablefile.Format && !f.HasExtension(format.Extensions...) {
			list[i].format = castfile.Format
		}
		f.Release()
	}
}

// extensionOf is the same for "log.0" and "log.1".
func extensionOf(name string) string {
	return strings.TrimRight(strings.ToLower(filepath.Ext(name)), "0123456789")
}

// mayBeCastLog is true of a regular file that is not hidden and is in no other format of tilecheck's own.
func mayBeCastLog(file *files.File) bool {
	info, err := os.Stat(file.Name)
	return err == nil && info.Mode().IsRegular() && file.Name != "-" && !strings.HasPrefix(info.Name(), ".") &&
		!bytes.Contains(bytes.ReplaceAll(file.Head(), []byte(`"tilecheck-casts`), nil), []byte(`"tilecheck-`))
}
