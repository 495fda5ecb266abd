package formats

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/flightfile"
	"github.com/tilecheck/tilecheck/internal/formats/ncclfile"
	"github.com/tilecheck/tilecheck/internal/formats/profilefile"
)

// ncclLogs is NCCL's format, but for folders that hold better evidence. A job's output often lies beside its dumps
// or profiles, and is then skipped like any other file. It is still read if it is named.
var ncclLogs = func() *files.Format {
	format := *ncclfile.Format
	var last folderMemo
	format.InFolder = func(file *files.File) bool {
		return ncclfile.Format.InFolder(file) && !last.hasOtherEvidence(filepath.Dir(file.Name))
	}
	return &format
}()

// folderMemo remembers one folder, so that it is searched once and not for each of a thousand logs.
type folderMemo struct {
	mutex    sync.Mutex
	path     string
	modified time.Time
	answer   bool
}

func (m *folderMemo) hasOtherEvidence(path string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	if m.path != path || !m.modified.Equal(info.ModTime()) {
		entries, _ := os.ReadDir(path) // it has just been listed
		m.path = path
		m.modified = info.ModTime()
		m.answer = slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			file := files.Named(filepath.Join(path, entry.Name()), nil)
			return profilefile.Format.InFolder(file) || flightfile.IsDump(file)
		})
	}
	return m.answer
}
