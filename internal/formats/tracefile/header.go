package tracefile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/model"
)

const traceFormat = "tilecheck-trace/1"

type traceHeader struct {
	files.Header
	traceSettings
}

// traceSettings is the keys that only a trace has. A zero field is not stated.
type traceSettings struct {
	rounds                model.Round
	combine, order, links string
	wrap                  int64
}

var traceKeys = slices.Concat(jsonfile.HeaderKeys, []string{"format", "rounds", "combine", "order", "links", "wrap"})

func readHeader(r *jsonfile.Reader) (h traceHeader, err error) {
	err = r.NotingObject(traceKeys, func(key string) (err error) {
		if key != "op" && slices.Contains(jsonfile.HeaderKeys, key) {
			return r.HeaderKey(&h.Header, key)
		}
		if r.Null() {
			return nil
		}
		switch key {
		case "op":
			h.Op, err = jsonfile.Parsed(r, files.ParseAnyOp)
		case "format":
			err = r.Version(traceFormat)
		case "rounds":
			h.rounds, err = readRound(r, 1)
		case "combine":
			h.combine, err = r.OneOf("sum", "min", "max", "append")
		case "order":
			// A header made from a schedule file has the order of its steps here, which promises nothing.
			h.order, err = r.OneOf("any", "rank", "bfs", "dfs")
		case "links":
			h.links, err = r.OneOf("fifo", "unordered")
		default:
			h.wrap, err = r.Integer()
			if err == nil && (h.wrap < 1 || h.wrap > 128) {
				err = r.Errorf(`"wrap" is %d, not a width of 1 to 128 bits`, h.wrap)
			}
		}
		return err
	})
	return h, err
}

func (h traceHeader) equal(other traceHeader) bool {
	return reflect.DeepEqual(h.Members, other.Members) &&
		h.traceSettings == other.traceSettings && h.Op == other.Op && slices.Equal(h.Entries, other.Entries) &&
		cmp.Or(h.Down, &model.RankSet{}).String() == cmp.Or(other.Down, &model.RankSet{}).String()
}

// trace returns the trace that a header begins, once flags have overridden it.
func (h traceHeader) trace(flags files.Header) (model.Trace, error) {
	s, err := h.ResolveAnyOp(flags)
	if err != nil {
		return model.Trace{}, err
	}
	root, rooted := s.Ingress()
	switch {
	case s.LiveCount() == 0:
		err = errors.New("every member is down, so there is nothing to check")
	case h.Op == "" && flags.Op == "" && h.combine != "":
		err = errors.New(`there is a "combine" but no "op": say which, such as reduce or allreduce`)
	case s.Op.Combines() && h.combine == "":
		err = fmt.Errorf(`%s needs "combine": sum, min, max or append`, s.Op)
	case !rooted && s.Op.Rooted():
		err = fmt.Errorf(`%s needs one "root"`, s.Op)
	}
	return model.Trace{
		Group: s.Group, Op: s.Op, Root: root, Rounds: max(h.rounds, 1), Combine: model.Combine(h.combine),
		Wrap: int(h.wrap), InRankOrder: h.order == "rank", UnorderedLinks: h.links == "unordered",
		FIFOLinks: h.links == "fifo",
	}, err
}
