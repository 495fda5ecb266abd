package files

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// temporaries are the files that [WriteFile] has begun and not yet renamed.
var temporaries = struct {
	sync.Mutex
	paths map[string]bool
}{paths: map[string]bool{}}

func temporaryPrefix(pid int) string { return fmt.Sprintf(".tilecheck-%d-", pid) }

// createBeside makes a hidden file in path's folder. Unlike os.CreateTemp, it leaves permissions to the umask.
func createBeside(path string) (*os.File, error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	name := filepath.Join(filepath.Dir(path), temporaryPrefix(os.Getpid())+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, pathError(path, err)
	}
	temporaries.paths[name] = true
	return file, nil
}

// discard removes a file that createBeside made, unless it has been renamed.
func discard(file *os.File) {
	temporaries.Lock()
	defer temporaries.Unlock()
	_ = file.Close()
	_ = os.Remove(file.Name())
	delete(temporaries.paths, file.Name())
}

// AbandonWrites removes every half-written file. The process must then exit: all writes wait for ever.
func AbandonWrites() {
	temporaries.Lock()
	for path := range temporaries.paths {
		_ = os.Remove(path)
	}
}

// RemoveLeftovers removes what a process that has died was writing in place of path.
func RemoveLeftovers(path string, pid int) {
	folder := filepath.Dir(followLinks(path))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), temporaryPrefix(pid)) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
