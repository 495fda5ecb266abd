package calls

import (
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestAnAbsentCallerIsBlamedOnce(t *testing.T) {
	scan := []model.Arguments{{Op: model.Scan, Members: testkit.Must(model.RowMajor(3))}}
	got := Compare(map[model.Rank][]model.Arguments{0: scan, 1: scan}).Against(spec.CallSequence).String()
	if got != "rank 0's call 0 (scan) waits for rank 2, which makes 0 calls in all" {
		t.Error(got)
	}
}

func TestCallersMeetHoweverTheySpellTheirGroup(t *testing.T) {
	found := Compare(map[model.Rank][]model.Arguments{
		0: {{Op: model.Scan, Members: testkit.Must(model.RowMajor(2))}},
		1: {{Op: model.Scan, Members: testkit.Must(model.List(0, 1))}},
	})
	if found != nil {
		t.Error(found)
	}
}

func TestEveryCallLawCanFailAtOnce(t *testing.T) {
	root, other := counted(model.Gather, 100, 8), counted(model.Gather, 99, 8)
	root.Members = testkit.Must(model.RowMajor(2))
	other.Members = root.Members
	root.Receive.Offsets = []int64{60, 70}
	root.Send.Type.Name, other.Send.Type.Name = "int", "long"
	found := Compare(map[model.Rank][]model.Arguments{0: {root, root}, 1: {other}})
	for _, law := range Laws() {
		if found.Against(law).Verdict() != spec.Violated {
			t.Errorf("%s is not violated: %v", law, found)
		}
	}
	if slices.ContainsFunc(found, func(f spec.Finding) bool { return f.Unsure }) {
		t.Errorf("every law was judged, but: %v", found)
	}
	const overlap = "rank 0's call 0 (gather) receives from both rank 0 and rank 1 into element 70"
	if got := found.Against(spec.CallOverlap).String(); got != overlap {
		t.Error(got)
	}
}

func counted(op model.Op, count int64, bits int) model.Arguments {
	return model.Arguments{Op: op, Send: model.Side{Count: count}, Receive: model.Side{Count: count}, IndexBits: bits}
}

// rankSlice is members as a user might write them, of a type that cannot be a map key.
type rankSlice []model.Rank

func (s rankSlice) Len() int                        { return len(s) }
func (s rankSlice) RankAt(i model.Index) model.Rank { return s[i] }

func (s rankSlice) IndexOf(rank model.Rank) (model.Index, bool) {
	i := slices.Index(s, rank)
	return model.Index(i), i >= 0
}

func TestMembersMayBeASlice(t *testing.T) {
	on := func(ranks ...model.Rank) []model.Arguments {
		return []model.Arguments{{Op: model.Scan, Members: rankSlice(ranks)}}
	}
	if found := Compare(map[model.Rank][]model.Arguments{0: on(0, 1), 1: on(0, 1)}); found != nil {
		t.Error(found)
	}
	if found := Compare(map[model.Rank][]model.Arguments{0: on(0, 1), 1: on(1, 0)}); found.Verdict() != spec.Violated {
		t.Errorf("groups in another order give %v", found)
	}
}
