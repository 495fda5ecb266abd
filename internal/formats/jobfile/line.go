package jobfile

import (
	"cmp"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
)

// The keys of a line, by their position in keyNames.
const (
	keyRank jsonfile.Key = iota
	keyOp
	keyGroup
	keyID
	keyState
	keyNumber
	keyCount
	keyType
	keyRoot
	keyOperator
	keyPeer
	keyTag
	keyBlocking
	keySource
	keyFrames
	keyMembers
	keyEnd
	keyFormat
	keyRanks
	keyJob
)

var keyNames = []string{
	"rank", "op", "group", "id", "state", "number", "count", "type", "root", "operator", "peer", "tag", "blocking",
	"source", "frames", "members", "end", "format", "ranks", "job",
}

// wantedKeys are those that an unknown key of a line may stand for. "id" is never one: "pid" and "tid" are far more
// likely to be meant as they are, and a call that lacks its id is noticed by the line that names it.
func wantedKeys(text *jsonfile.Line) jsonfile.KeySet {
	switch {
	case text.Has(keyFormat):
		return jsonfile.Keys(keyRank, keyRanks)
	case text.Has(keyOp):
		return jsonfile.Keys(keyRank, keyGroup, keyMembers, keyState, keyNumber, keyCount, keyType, keyRoot, keyOperator,
			keyPeer, keyTag, keyBlocking, keySource, keyFrames)
	}
	return jsonfile.Keys(keyRank, keyOp, keyGroup, keyMembers, keyState, keyEnd)
}

// line is any line: a header, a group, a call, a call's new state or a rank's end.
type line struct {
	format      string
	ranks, rank optional

	group   string
	members []int

	op, elementType, operator, source  string
	id, number, count, root, peer, tag optional
	blocking                           bool
	state                              job.State
	failed                             bool
	frames                             []string

	end bool
}

// optional is an integer that a line may leave out.
type optional struct {
	value int64
	given bool
}

func (o optional) or(otherwise int64) int64 {
	if o.given {
		return o.value
	}
	return otherwise
}

var states = map[string]job.State{"": job.Issued, "started": job.Unfinished, "failed": job.Unfinished, "finished": job.Finished}

// parseLine reads the values of a line that has been scanned.
func parseLine(text *jsonfile.Line) (line, error) {
	if text.Repeated != "" {
		return line{}, fmt.Errorf("the key %q is repeated", text.Repeated)
	}
	v := values{Line: text}
	l := line{
		format: v.word(keyFormat), ranks: v.integer(keyRanks), rank: v.integer(keyRank),
		group: v.word(keyGroup), members: list(&v, keyMembers, (*jsonfile.Reader).Ints),
		op: v.word(keyOp), elementType: v.word(keyType), operator: v.word(keyOperator), source: v.word(keySource),
		id: v.integer(keyID), number: v.integer(keyNumber), count: v.integer(keyCount),
		root: v.integer(keyRoot), peer: v.integer(keyPeer), tag: v.integer(keyTag),
		blocking: v.truth(keyBlocking, true),
	}
	l.state, l.failed = v.state()
	l.frames = list(&v, keyFrames, texts)
	l.end = v.truth(keyEnd, false)
	return l, v.err
}

// values reads those of a line, and keeps the first error.
type values struct {
	*jsonfile.Line
	err error
}

func (v *values) keep(err error) { v.err = cmp.Or(v.err, err) }

func (v *values) integer(k jsonfile.Key) optional {
	n, given, err := v.Integer(k)
	v.keep(err)
	return optional{n, given}
}

func (v *values) truth(k jsonfile.Key, otherwise bool) bool {
	truth, err := v.Bool(k, otherwise)
	v.keep(err)
	return truth
}

func (v *values) word(k jsonfile.Key) string {
	if v.Has(k) && v.Raw(k)[0] != '"' {
		v.keep(v.Blame(k, fmt.Errorf("%q: %.40s is not a string", keyNames[k], v.Raw(k))))
	}
	return string(v.Text(k))
}

func (v *values) state() (_ job.State, failed bool) {
	word := v.word(keyState)
	folded := words.Fold(word)
	state, ok := states[folded]
	if !ok {
		v.keep(v.Blame(keyState, fmt.Errorf("the state %.40q is not started, finished or failed", word)))
	}
	return state, folded == "failed"
}

// list is nil if the key is absent.
func list[T any](v *values, k jsonfile.Key, read func(*jsonfile.Reader) ([]T, error)) []T {
	if !v.Has(k) {
		return nil
	}
	items, err := jsonfile.ValueOf(v.Line, k, read)
	v.keep(err)
	return items
}

func texts(r *jsonfile.Reader) ([]string, error) { return jsonfile.ListOf(r, r.Text) }
