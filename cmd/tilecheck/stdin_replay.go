package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
)

// Standard input is gone once it is read, so a replay command brings its own: in the command if it is short,
// and otherwise in a temporary file.
const (
	maxInlineInput = 1 << 10
	maxKeptInput   = 16 << 20
)

// piped is what has come down a pipe to standard input.
var piped keptInput

// keptInput keeps what is written to it, up to one byte more than maxKeptInput.
type keptInput struct {
	mutex sync.Mutex
	text  []byte
}

func (k *keptInput) Write(more []byte) (int, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	room := maxKeptInput + 1 - len(k.text)
	k.text = append(k.text, more[:min(len(more), room)]...)
	return len(more), nil
}

func (k *keptInput) kept() []byte {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.text
}

// supplyStdin gives their input to the replay commands that read "-".
func supplyStdin(report *reports.Report) {
	supply := sync.OnceValue(func() string {
		prefix, err := stdinSupplier()
		if err != nil {
			report.Notes = append(report.Notes, fmt.Sprintf("give the replay command the same standard input again: %v", err))
		}
		return prefix
	})
	for i, result := range report.Results {
		if slices.Contains(strings.Fields(result.Replay), "-") && (stdinIsFile() || len(piped.kept()) > 0) {
			report.Results[i].Replay = supply() + result.Replay
		}
	}
}

// stdinSupplier returns the start of a pipeline that writes what standard input held.
func stdinSupplier() (string, error) {
	text := piped.kept()
	if stdinIsFile() {
		var err error
		text, err = io.ReadAll(io.NewSectionReader(os.Stdin, 0, maxKeptInput+1))
		if err != nil {
			return "", err
		}
	}
	if len(text) > maxKeptInput {
		return "", errors.New("it is too large to keep")
	}
	if len(text) <= maxInlineInput && !bytes.Contains(text, []byte{0}) {
		return words.Command("printf", "%s", string(text)) + " | ", nil
	}
	file, err := os.CreateTemp("", "tilecheck-input-")
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	return words.Command("cat", file.Name()) + " | ", nil
}
