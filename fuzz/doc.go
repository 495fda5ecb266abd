// Package fuzz holds the targets for go test -fuzz, and their corpus. Plain go test runs the corpus,
// and run.sh fuzzes each target in turn.
package fuzz
