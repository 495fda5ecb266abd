// Package flightfile reads the dumps of PyTorch's flight recorder: a pickle or a JSON object for each rank.
package flightfile

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Format joins the dumps of one run into a [job.Job].
var Format = &files.Format{
	Name:     "PyTorch flight-recorder dumps",
	OneRun:   true,
	Claims:   claims,
	InFolder: func(file *files.File) bool { return isDump(file) || besideDump(file) },
	JoinKey:  func(*files.File) string { return "" },
	Read:     read,
}

// pickleStart is the first byte of a pickle of protocol 2 or later.
const pickleStart = 0x80

// dumpKeys matches a key that only a dump has.
var dumpKeys = regexp.MustCompile(`"(pg_config|pg_status|collective_seq_id|profiling_name|nccl_comm_state)"\s*:`)

// isDump reports whether a file starts as a dump does.
func isDump(file *files.File) bool {
	head := bytes.TrimSpace(file.LogHead())
	if len(head) > 0 && head[0] == pickleStart {
		return bytes.Contains(head, []byte("pg_config")) || bytes.Contains(head, []byte("profiling_name"))
	}
	for key, err := range jsonfile.FirstKeys(files.Source{Text: head}) {
		return err == nil && slices.Contains(topKeys, key) && dumpKeys.Match(head) && !bytes.Contains(head, []byte(`"tilecheck-`))
	}
	return false
}

var topKeys = []string{"version", "entries", "pg_config", "pg_status", "nccl_comm_state", "comm_lib_version", "nccl_version"}

// claims takes any pickle, so that what is wrong with it is told, and a damaged dump, but no other format's sound file.
func claims(file *files.File) bool {
	head := file.LogHead()
	if len(head) > 1 && head[0] == pickleStart && head[1] <= 5 || isDump(file) {
		return true
	}
	damaged := len(head) == 0 || !utf8.Valid(head) || head[0] == 0 || head[0] == '{' && !bytes.Contains(head, []byte("}"))
	return damaged && besideDump(file)
}

// numberedName splits a file's name around its last number.
var numberedName = regexp.MustCompile(`^(.*?)(\d+)(\D*)$`)

// besideDump reports whether a file that may be too damaged to recognise is named as a dump next to it is.
func besideDump(file *files.File) bool {
	parts := numberedName.FindStringSubmatch(filepath.Base(file.Name))
	if parts == nil {
		return false
	}
	rank, _ := strconv.Atoi(parts[2])
	for _, other := range []int{0, 1, rank - 1, rank + 1} {
		for _, digits := range []int{0, len(parts[2])} {
			name := filepath.Join(filepath.Dir(file.Name), fmt.Sprintf("%s%0*d%s", parts[1], digits, other, parts[3]))
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && isDump(files.Named(name, nil)) {
				return true
			}
		}
	}
	return false
}

func rankOf(name string) (model.Rank, error) {
	parts := numberedName.FindStringSubmatch(filepath.Base(name))
	if parts == nil {
		return 0, fmt.Errorf("%s: a dump's rank is the last number in its file's name, and this name has none", name)
	}
	rank, err := strconv.Atoi(parts[2])
	if err != nil || rank >= job.MaxRanks {
		return 0, fmt.Errorf("%s: a dump's rank is the last number in its file's name, and must be below %s", name, words.Limit(job.MaxRanks))
	}
	return model.Rank(rank), nil
}

func read(ctx context.Context, group []*files.File, _ files.Header) ([]files.Subject, error) {
	group = files.Distinct(group)
	var lists memberLists
	dumps, err := files.ReadEach(ctx, group, func() func(*files.File) (*dump, error) { return newReader(&lists).read })
	if ctx.Err() != nil {
		return []files.Subject{{Name: filepath.Dir(group[0].Name), Noun: job.Unread()}}, nil
	}
	if err != nil {
		return nil, err
	}
	runs, err := splitRuns(dumps, runKeys)
	if err != nil {
		return nil, err
	}
	var subjects []files.Subject
	for _, run := range runs {
		if !slices.ContainsFunc(run, func(d *dump) bool { return d.log.Damage == "" }) {
			return nil, fmt.Errorf("%s: %s", run[0].log.File, run[0].log.Damage)
		}
		var names []string
		for _, d := range run {
			names = append(names, d.log.File)
		}
		name := files.OneOrMany(names)
		if len(runs) > 1 && len(run) > 1 {
			name = filepath.Join(name, numberedName.ReplaceAllString(filepath.Base(names[0]), "${1}*${3}"))
		}
		subjects = append(subjects, files.Subject{Name: name, Noun: assemble(run)})
	}
	return subjects, nil
}
