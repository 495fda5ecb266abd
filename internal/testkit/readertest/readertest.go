// Package readertest tests the readers as a user meets them: some files go in, and out comes what was read, or the
// error. The input of a case (see package casefile) is
//
//	$ the paths and flags, if there are any; without paths every file is read
//	-- the name of a file, unless there is just one, called f --
//	its text
//
// The flags are those of check that override a header, as in --ranks=4, and --brief, which leaves the steps out.
// A file's text is a text/template with « and » around its actions, so «"\r"» is any byte, and «range 3»x«end» is
// xxx. A backslash joins two lines, or takes the line end off the last.
package readertest

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/model"
)

// Fragments are text that many cases share. Each is a function in their templates, whose arguments take the place
// of $1, $2 and so on. ${2:text} is text if there is no second argument.
type Fragments map[string]string

// Run runs a file of cases.
func Run(t *testing.T, path string, fragments Fragments) {
	t.Helper()
	casefile.Run(t, path, func(t *testing.T, input string) string { return Read(t, input, fragments) })
}

// Read writes the files of one case to a new working folder, and returns what they are read as.
func Read(t *testing.T, input string, fragments Fragments) string {
	t.Chdir(t.TempDir())
	var command string
	if strings.HasPrefix(input, "$ ") {
		command, input, _ = strings.Cut(input[len("$ "):], "\n")
	}
	archive := txtar.Parse([]byte(input))
	if len(archive.Files) == 0 {
		archive.Files = []txtar.File{{Name: "f", Data: archive.Comment}}
	}
	var names []string
	for _, file := range archive.Files {
		names = append(names, file.Name)
		err := cmp.Or(os.MkdirAll(filepath.Dir(file.Name), 0o755), os.WriteFile(file.Name, fragments.expand(file.Data), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	paths, flags, brief := parseCommand(command)
	if paths == nil {
		paths = names
	}
	out := printer{brief: brief}
	for in, err := range formats.Inputs(paths, nil) {
		if err == nil {
			err = out.input(t.Context(), in, flags)
		}
		if err != nil {
			message, _, _ := strings.Cut(err.Error(), "; the formats are ")
			out.linef("error: %s", message)
		}
	}
	return out.String()
}

func parseCommand(command string) (paths []string, flags files.Header, brief bool) {
	for word := range strings.FieldsSeq(command) {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "--ranks":
			flags.Members = testkit.Must(files.ParseMembers(value))
		case "--down":
			flags.Down = new(testkit.Must(model.ParseRanks(value)))
		case "--op":
			flags.Op = testkit.Must(files.ParseAnyOp(value))
		case "--root":
			flags.Entries = []model.Rank{testkit.Must(files.ParseCell(value))}
		case "--brief":
			brief = true
		default:
			paths = append(paths, word)
		}
	}
	return paths, flags, brief
}

func (f Fragments) expand(text []byte) []byte {
	functions := template.FuncMap{"repeat": strings.Repeat, "replace": replace, "gzip": compress}
	for name, fragment := range f {
		functions[name] = func(arguments ...any) string { return fill(fragment, arguments) }
	}
	joined := strings.ReplaceAll(string(text), "\\\n", "")
	var out strings.Builder
	if err := template.Must(template.New("").Delims("«", "»").Funcs(functions).Parse(joined)).Execute(&out, nil); err != nil {
		panic(err)
	}
	return []byte(out.String())
}

func fill(fragment string, arguments []any) string {
	return os.Expand(fragment, func(name string) string {
		number, otherwise, _ := strings.Cut(name, ":")
		if position := testkit.Must(strconv.Atoi(number)); position <= len(arguments) {
			return fmt.Sprint(arguments[position-1])
		}
		return otherwise
	})
}

// replace changes the first appearance of some text, which must be there.
func replace(old, with, text string) (string, error) {
	if !strings.Contains(text, old) {
		return "", fmt.Errorf("there is no %q to replace", old)
	}
	return strings.Replace(text, old, with, 1), nil
}

func compress(text string) (string, error) {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	err = cmp.Or(err, w.Close())
	return packed.String(), err
}
