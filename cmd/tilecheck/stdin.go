package main

import (
	"context"
	"io"
	"os"
	"sync"
)

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(buffer []byte) (int, error) { return read(buffer) }

// stdinUntil is standard input, but a read that is still waiting when ctx ends fails with its cause.
// Nothing is taken from standard input before the first read.
func stdinUntil(ctx context.Context) io.Reader {
	if stdinIsFile() {
		return os.Stdin // it never waits, and its size can be refused at once
	}
	reader, writer := io.Pipe()
	start := sync.OnceFunc(func() {
		context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
		go func() {
			_, err := io.Copy(writer, io.TeeReader(os.Stdin, &piped))
			writer.CloseWithError(err)
		}()
	})
	return readerFunc(func(buffer []byte) (int, error) {
		start()
		return reader.Read(buffer)
	})
}

func stdinIsFile() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode().IsRegular()
}
