package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Every flag whose usage calls its value `FILE` is guarded. One that is in neither list here is taken to
// be an output, except that its folder need not be writable if the file exists.
var (
	inputFlags  = []string{"replay", "known-failures"}
	outputFlags = []string{"output", "save", "history", "log", "trace", "write-known-failures", "write-vectors"}
)

// wordCommands take arguments that are not paths.
var wordCommands = []string{"layout", "program", "laws"}

// namedPath is a path on the command line, with its flag if it has one.
type namedPath struct{ flag, path string }

func (p namedPath) String() string {
	if p.flag == "" {
		return "the input " + p.path
	}
	return "--" + p.flag + " " + p.path
}

// pathsOf returns the files that a command reads and those that it writes.
func pathsOf(cmd *cobra.Command, args []string) (inputs, outputs []namedPath) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		named := namedPath{flag.Name, flag.Value.String()}
		switch placeholder, _ := pflag.UnquoteUsage(flag); {
		case placeholder != "FILE" || named.path == "":
		case slices.Contains(inputFlags, flag.Name):
			inputs = append(inputs, named)
		case named.path != "-":
			outputs = append(outputs, named)
		}
	})
	if !slices.Contains(wordCommands, cmd.Name()) {
		for _, arg := range args {
			inputs = append(inputs, namedPath{path: arg})
		}
	}
	return inputs, outputs
}

// guardOutputs refuses, before any work, an output that would replace an input or another output, or
// that cannot be written.
func guardOutputs(cmd *cobra.Command, inputs, outputs []namedPath) error {
	for i, out := range outputs {
		for _, other := range outputs[:i] {
			if files.Same(out.path, other.path) {
				return fmt.Errorf("%v and %v are the same file: give each its own", other, out)
			}
		}
		info, err := os.Stat(out.path)
		exists := err == nil
		for _, in := range inputs {
			if exists && !refreshes(out, in) && reads(cmd, in.path, out.path, info) {
				return fmt.Errorf("%v would overwrite %s: write to another file", out, describeInput(in))
			}
		}
		if exists && !slices.Contains(outputFlags, out.flag) {
			continue
		}
		if err := files.CheckWritable(out.path); err != nil {
			return err
		}
	}
	return nil
}

// refreshes reports whether an output is meant to replace an input, as a list of known failures is brought up to date.
func refreshes(out, in namedPath) bool {
	return out.flag == "write-known-failures" && in.flag == "known-failures"
}

func describeInput(in namedPath) string {
	if in.path == "-" {
		return "the file on standard input"
	}
	if info, err := os.Stat(in.path); err == nil && info.IsDir() {
		return "a file that is read from the folder " + in.path
	}
	return in.String()
}

// reads reports whether an input, which is a file, a folder or "-", takes in an existing file.
func reads(cmd *cobra.Command, input, path string, info os.FileInfo) bool {
	if input == "-" {
		stdin, err := os.Stdin.Stat()
		return err == nil && info.Mode().IsRegular() && os.SameFile(stdin, info)
	}
	same := func(other string) bool { return files.Same(other, path) }
	if folder, err := os.Stat(input); err != nil || !folder.IsDir() {
		return same(input)
	}
	switch cmd.Name() {
	case "report":
		reports, _ := commands.ReportsIn(input) // the command itself says what is wrong with the folder
		return slices.ContainsFunc(reports, same)
	case "check":
		return holds(input, same) && checkReads(input, same)
	}
	return false
}

// holds reports whether some file in or below a folder passes a test. It opens none.
func holds(folder string, test func(path string) bool) bool {
	found := false
	_ = filepath.WalkDir(strings.TrimSuffix(folder, "/")+"/", func(path string, _ os.DirEntry, _ error) error {
		if test(path) {
			found = true
			return filepath.SkipAll
		}
		return nil
	})
	return found
}

// checkReads reports whether some file that check takes from a folder passes a test.
func checkReads(folder string, test func(path string) bool) bool {
	for input, err := range formats.Inputs([]string{folder}, nil) {
		if err == nil && slices.ContainsFunc(input.Files, func(file *files.File) bool { return test(file.Name) }) {
			return true
		}
	}
	return false
}
