package model_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func scheduleFromZero(steps string) model.Schedule {
	s := model.Schedule{Entries: []model.Rank{0}}
	if err := json.Unmarshal([]byte(steps), &s.Steps); err != nil {
		panic(err)
	}
	return s
}

func TestScheduleTree(t *testing.T) {
	outward := scheduleFromZero("[[0,2],[0,1],[0,5],[2,3],[3,4]]")
	for _, s := range []model.Schedule{outward, outward.Reverse()} {
		tree, visits := testkit.Must(s.Tree()), ""
		for node, depth := range tree.Preorder() {
			visits += fmt.Sprintf("%d@%d ", node.Value, depth)
		}
		if visits != "0@0 2@1 3@2 4@3 1@1 5@1 " || tree.Len() != 6 || tree.Depth() != 3 || tree.FanOut() != 3 {
			t.Errorf("%v: %s, depth %d, fan-out %d", s.Steps, visits, tree.Depth(), tree.FanOut())
		}
	}
	for steps, cause := range map[string]string{"[[0,1],[0,1]]": "twice", "[[1,2],[2,1]]": "not connected", "[[7,1]]": "not connected"} {
		if _, err := scheduleFromZero(steps).Tree(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", steps, err)
		}
	}
	if _, err := (model.Schedule{Entries: []model.Rank{0, 1}}).Tree(); err == nil {
		t.Error("a forest is no tree")
	}
}

func TestReverse(t *testing.T) {
	s := scheduleFromZero("[[0,1],[1,2]]")
	if got := string(testkit.Must(json.Marshal(s.Reverse().Steps))); got != "[[2,1],[1,0]]" {
		t.Errorf("got %s", got)
	}
	for op, want := range map[model.Op]model.Op{
		"": model.Reduce, model.Broadcast: model.Reduce, model.Reduce: model.Broadcast,
		model.Scatter: model.Gather, model.Gather: model.Scatter,
	} {
		s.Op = op
		if s.Reverse().Op != want || want.Inward() == op.Inward() {
			t.Errorf("%q reversed is %q", op, s.Reverse().Op)
		}
	}
}

func TestMalformedJSONIsRefused(t *testing.T) {
	for text, into := range map[string]any{
		"[1]": new(model.Step), "[1,2,3]": new(model.Step), "[null,1]": new(model.Step), `["a",1]`: new(model.Step),
		"{}": new(model.Tile), `{"sizes":[0]}`: new(model.Tile), `{"sizes":"2"}`: new(model.Tile), "[1.5]": new(model.RankSet),
	} {
		if json.Unmarshal([]byte(text), into) == nil {
			t.Errorf("%s is taken as %v", text, into)
		}
	}
}

func TestParseOp(t *testing.T) {
	for text, want := range map[string]model.Op{
		"MPI_Bcast": model.Broadcast, "All-Reduce": model.AllReduce, "gather": model.Gather, "sort": "",
	} {
		if got, err := model.ParseOp(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func TestGroup(t *testing.T) {
	group := model.Group{Members: testkit.Must(model.List(9, 0, 4, model.RankLimit-1)), Down: model.Ranks(9, model.RankLimit-1)}
	first, ok := group.FirstLive()
	if live := slices.Collect(group.Live()); !slices.Equal(live, []model.Rank{0, 4}) || group.LiveCount() != 2 ||
		first != 0 || !ok || group.IsLive(9) || group.IsLive(1) || !group.IsLive(4) || group.Validate() != nil {
		t.Errorf("%v are live, the first is %d", live, first)
	}
	if err := (model.Group{Members: tile("268435456")}).Validate(); err != nil {
		t.Error(err)
	}
	for _, bad := range []model.Group{{}, {Members: tile("268435457")}, {Members: tile("2"), Down: model.Ranks(2)}} {
		if bad.Validate() == nil {
			t.Errorf("%+v is valid", bad)
		}
	}
	for _, ranks := range [][]model.Rank{{}, {1, 1}, {-1}, {model.RankLimit}} {
		if _, err := model.List(ranks...); err == nil {
			t.Errorf("%v are members", ranks)
		}
	}
}

func TestRoster(t *testing.T) {
	roster := testkit.Must(model.NewRoster(tile("2:3+1"), []string{"a", "b"}))
	rank, named := roster.Rank("b")
	if _, member := roster.Name(2); rank != 4 || !named || member {
		t.Errorf("b is rank %d", rank)
	}
	for _, names := range [][]string{{"a"}, {"a", "a"}} {
		if _, err := model.NewRoster(tile("2"), names); err == nil {
			t.Errorf("%v name two members", names)
		}
	}
}

func TestLongRangesOfFailuresAreSkipped(t *testing.T) {
	group := model.Group{Members: tile("268435456+1"), Down: testkit.Must(model.ParseRanks("1-9,11-268435455"))}
	if live := slices.Collect(group.Live()); !slices.Equal(live, []model.Rank{10, 268435456}) || group.Validate() != nil {
		t.Errorf("%v are live", live)
	}
	for members, down := range map[string]string{"4+1": "2-5", "4+2": "1-3", "3:2": "0-4"} {
		if (model.Group{Members: tile(members), Down: testkit.Must(model.ParseRanks(down))}).Validate() == nil {
			t.Errorf("%s are all members of %s", down, members)
		}
	}
}
