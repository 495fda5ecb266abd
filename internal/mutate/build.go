package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tilecheck/tilecheck/internal/mutate/mutant"
)

// goPackage is what go list says of a package.
type goPackage struct {
	ImportPath, Dir, Export            string
	GoFiles, TestGoFiles, XTestGoFiles []string
	DepOnly                            bool
}

func goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

func list(args ...string) (packages []goPackage, err error) {
	output, err := goCommand(append([]string{"list", "-json"}, args...)...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var p goPackage
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

// An overlay has the go command read mutated files in place of the real ones, which are never changed.
type overlay struct {
	Replace map[string]string
	folder  string
	// found has the mutations, in the order of their IDs.
	found []mutation
}

// mutate puts the packages that some patterns match into the overlay, and returns their mutations.
func (o *overlay) mutate(patterns []string) ([]mutation, error) {
	packages, err := list(append([]string{"-export", "-deps"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	files := token.NewFileSet()
	imports := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	first := len(o.found)
	for _, p := range packages {
		if p.DepOnly {
			continue
		}
		if err := o.mutatePackage(p, files, imports); err != nil {
			return nil, err
		}
	}
	if len(o.found) >= mutant.Limit {
		return nil, errors.New("there are more mutants than mutant.Limit")
	}
	return o.found[first:], nil
}

func (o *overlay) mutatePackage(p goPackage, files *token.FileSet, imports types.Importer) error {
	var parsed []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, 0)
		if err != nil {
			return err
		}
		parsed = append(parsed, file)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := (&types.Config{Importer: imports}).Check(p.ImportPath, files, parsed, info); err != nil {
		return err
	}
	for _, file := range parsed {
		path := files.Position(file.Pos()).Filename
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		r := rewriter{files: files, info: info, source: source, found: &o.found}
		mutated := filepath.Join(o.folder, fmt.Sprintf("%d.go", len(o.Replace)))
		o.Replace[path] = mutated
		if err := os.WriteFile(mutated, []byte(r.file(file)), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// compile builds a package's tests, with the switches in, and returns the binary's path.
func (o *overlay) compile(p goPackage) (string, error) {
	description, err := json.Marshal(o)
	if err != nil {
		return "", err
	}
	path := filepath.Join(o.folder, "overlay.json")
	if err := os.WriteFile(path, description, 0o666); err != nil {
		return "", err
	}
	binary := filepath.Join(o.folder, p.ImportPath+".test")
	_, err = goCommand("test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", path, "-o", binary, p.ImportPath)
	return binary, err
}
