package files

import (
	"bufio"
	"cmp"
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
	temp, err := createBeside(path)
	if err != nil {
		return err
	}
	defer discard(temp)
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

// CheckWritable tries what [WriteFile] will need, so that a bad path is refused before any work is done.
func CheckWritable(path string) error {
	if older, err := os.Stat(path); err == nil {
		stdout, _ := os.Stdout.Stat()
		switch {
		case older.IsDir():
			return fmt.Errorf("%s: is a directory", path)
		case !older.Mode().IsRegular() || os.SameFile(older, stdout):
			return nil
		}
		path = followLinks(path)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return pathError(path, err)
	}
	temp, err := createBeside(path)
	if err == nil {
		discard(temp)
	}
	return err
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
