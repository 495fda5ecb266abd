package files

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile writes beside path and then renames, so that a failure leaves an older file whole.
func WriteFile(path string, write func(io.Writer) error) error {
	older, err := os.Stat(path)
	if err == nil {
		if stdout, err := os.Stdout.Stat(); err == nil && os.SameFile(older, stdout) {
			return Buffered(os.Stdout, write)
		}
		if !older.Mode().IsRegular() {
			return writeThrough(path, write)
		}
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".tilecheck-"+rand.Text()),
		os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return pathError(path, err)
	}
	defer os.Remove(temp.Name())
	if older != nil {
		_ = temp.Chmod(older.Mode()) // some file systems have no permissions to keep
	}
	if err := cmp.Or(Buffered(temp, write), temp.Close()); err != nil {
		if _, ofFile := errors.AsType[*fs.PathError](err); ofFile {
			return pathError(path, err)
		}
		return err
	}
	return os.Rename(temp.Name(), path)
}

// CheckWritable refuses, before any work is done, a path that is a folder or is in none.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s: is a directory", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return pathError(path, err)
	}
	return nil
}

// writeThrough serves devices and pipes, which a rename would replace.
func writeThrough(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return pathError(path, err)
	}
	return errors.Join(Buffered(file, write), file.Close())
}

// Buffered gives write a buffer over w. The buffer remembers a failure, so write need not check each call.
func Buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
