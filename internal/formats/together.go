package formats

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// claimedFile is a file with its format, which is nil if it has none.
type claimedFile struct {
	*files.File
	format *files.Format
}

// sortOut gives their formats to files that lie in one folder, or were named on one command line. It knows only
// the formats that pick files from folders.
func sortOut(together []*files.File) []claimedFile {
	type kind struct {
		format    *files.Format
		extension string
	}
	present := map[kind]bool{}
	sorted := make([]claimedFile, len(together))
	var strays []*claimedFile
	for i, file := range together {
		sorted[i].File = file
		if !isRegular(file) {
			continue // looking into a pipe might wait for ever
		}
		format := first(func(f *files.Format) bool { return f.InFolder != nil && f.InFolder(file) })
		if format == nil && !isHidden(file) {
			format = first(func(f *files.Format) bool { return f.Searches != nil && f.Searches(file) })
			if format == nil {
				strays = append(strays, &sorted[i])
			}
		}
		sorted[i].format = format
		present[kind{format, extensionOf(file)}] = true
		file.Release()
	}
	for _, stray := range strays {
		format := first(func(f *files.Format) bool {
			return f.Adopts != nil && present[kind{f, extensionOf(stray.File)}] && f.Adopts(stray.File)
		})
		if format != nil && claimant(stray.File) == nil {
			stray.format = format
		}
		stray.Release()
	}
	return sorted
}

// isRegular is also true of a file that cannot be looked at, such as a broken link, so that its reader says so.
func isRegular(file *files.File) bool {
	info, err := os.Stat(file.Name)
	return file.Name != "-" && (err != nil || info.Mode().IsRegular())
}

func isHidden(file *files.File) bool { return strings.HasPrefix(filepath.Base(file.Name), ".") }

// extensionOf is the same for "log.0" and "log.1".
func extensionOf(file *files.File) string {
	return strings.TrimRight(strings.ToLower(filepath.Ext(file.Name)), "0123456789")
}
