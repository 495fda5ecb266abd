package commands

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// refuseLostTraces looks in a folder of traces for a log that was passed over only because it is empty or
// has lost its header. A run that died early leaves such a file, and the folder must not pass without it.
// Read has the paths that were judged, and says of each whether it is a trace.
func refuseLostTraces(folder string, read map[string]bool) error {
	entries, _ := os.ReadDir(folder) // a file has none
	extensions := map[string]bool{}
	for _, entry := range entries {
		if read[filepath.Join(folder, entry.Name())] {
			extensions[filepath.Ext(entry.Name())] = true
		}
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		_, judged := read[path]
		if judged || !entry.Type().IsRegular() || !extensions[filepath.Ext(path)] || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		head := bytes.TrimSpace(files.Named(path, nil).Head())
		firstLine, _, whole := bytes.Cut(head, []byte("\n"))
		cutOff := !whole && bytes.HasPrefix(head, []byte("{")) && !bytes.HasSuffix(head, []byte("}"))
		if len(head) == 0 || cutOff || bytes.Contains(firstLine, []byte(`"event"`)) {
			return fmt.Errorf("%s: it lies among traces but has no header: each file of a folder is a trace of its own, "+
				"so join the logs of one run with cat", path)
		}
	}
	return nil
}
