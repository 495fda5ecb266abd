package mpi

import (
	"context"
	_ "embed" // for the driver
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library/mailbox"
	"github.com/tilecheck/tilecheck/internal/words"
)

//go:embed driver/driver.c
var driverSource []byte

// compile builds the driver in a folder and returns its path.
func compile(ctx context.Context, compiler []string, folder string) (string, error) {
	source, driver := filepath.Join(folder, "driver.c"), filepath.Join(folder, "driver")
	if err := os.WriteFile(source, driverSource, 0o600); err != nil {
		return "", err
	}
	process, err := start(ctx, compiler, "-O2", "-o", driver, source)
	if err != nil {
		return "", fmt.Errorf("%w; name the library's C compiler with --mpicc", err)
	}
	err = process.Wait()
	if err == nil {
		_, err = os.Stat(driver)
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot compile the driver, which needs C99 and MPI 3: %w%s",
			words.Command(compiler...), err, mailbox.LastWords(process.Stderr()))
	}
	return driver, nil
}

// ParseCompiler reads a compiler and its flags, split at spaces unless the whole text names a program.
func ParseCompiler(text string) ([]string, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	if _, err := exec.LookPath(text); err == nil {
		return []string{text}, nil
	}
	return strings.Fields(text), nil
}
