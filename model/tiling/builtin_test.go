package tiling_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

func ExampleDecompose() {
	tile, _ := model.ParseTile("2x2")
	parts, _ := tiling.Decompose(tile, tiling.Block{})
	for node, depth := range tiling.Contract(parts).Preorder() {
		fmt.Println(strings.Repeat(".", depth), node.Value.Tile, node.Value.Role)
	}
	// Output:
	//  2x2 root
	// . 1x2+2 sibling
	// .. 1x1:2x1+3 sibling
	// . 1x1:2x1+1 sibling
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"Block": "block", " bisection": "bisection", "fanout:1": "fanout:1", "fan-out: 16": "fanout:16",
		"fanout": "<nil>", "fanout:0": "<nil>", "block:2": "<nil>", "bisection:2": "<nil>", "ring": "<nil>",
	} {
		if got, err := tiling.Parse(text); fmt.Sprint(got) != want || (err == nil) != (got != nil) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]tiling.Order{"BFS": tiling.BFS, "dfs": tiling.DFS, "up": ""} {
		if got, err := tiling.ParseOrder(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

// altered is block with its split of the whole shape changed.
type altered func(*model.Split)

func (alter altered) Split(sizes []int) model.Split {
	split := tiling.Block{}.Split(sizes)
	alter(&split)
	return split
}

func TestASplitThatCannotBeWalkedIsRefused(t *testing.T) {
	tile := testkit.Must(model.RowMajor(4))
	for name, alter := range map[string]altered{
		"anchor off the root": func(s *model.Split) { s.Anchor.Start[0] = 1 },
		"anchor without size": func(s *model.Split) { s.Anchor.Sizes = nil },
		"empty sibling":       func(s *model.Split) { s.Siblings[0].First.Sizes[0] = 0 },
		"negative start":      func(s *model.Split) { s.Siblings[0].First.Start[0] = -1 },
		"one copy too many":   func(s *model.Split) { s.Siblings[0].Count++ },
		"no copies":           func(s *model.Split) { s.Siblings[0].Count = 0 },
		"no such dimension":   func(s *model.Split) { s.Siblings[0].Dim = 1 },
		"negative dimension":  func(s *model.Split) { s.Siblings[0].Dim = -1 },
	} {
		_, routeErr := tiling.Plan{Tile: tile, Tiling: alter}.Schedule()
		if _, err := tiling.Decompose(tile, alter); err == nil || routeErr == nil {
			t.Errorf("%s: got %v and %v", name, routeErr, err)
		}
	}
}

func TestSetsThatCannotBeServedAreRefused(t *testing.T) {
	for _, ranks := range []model.RankSet{{}, model.Ranks(-1), model.Ranks(0, 1, 1<<40)} {
		if plan, err := tiling.Jagged(ranks, tiling.Block{}); err == nil {
			t.Errorf("%v gives %+v", ranks, plan)
		}
	}
	if _, err := (tiling.Plan{Tile: testkit.Must(model.RowMajor(4))}).Only(model.Ranks(4)); err == nil {
		t.Error("rank 4 is served by a tile of four")
	}
}

func TestALongSiblingMustFit(t *testing.T) {
	tile := testkit.Must(model.RowMajor(4, 4))
	for _, alter := range []altered{
		func(s *model.Split) { s.Siblings[0].First.Sizes[0], s.Siblings[0].Count = 2, 2 },
		func(s *model.Split) { s.Siblings[0].First.Start[1]++ },
	} {
		if _, err := (tiling.Plan{Tile: tile, Tiling: alter}).Schedule(); err == nil || !strings.Contains(err.Error(), "inside [4 4]") {
			t.Errorf("got %v", err)
		}
	}
}

func TestARouterWithABadFailureSetHasNoSteps(t *testing.T) {
	router := testkit.Must(tiling.NewRouter(tiling.Plan{Tile: testkit.Must(model.RowMajor(4)), Tiling: tiling.Block{}}))
	err := router.SetDown(model.Ranks(9))
	if _, ok := router.Ingress(); err == nil || ok {
		t.Errorf("got %v and an ingress", err)
	}
}

func TestJaggedFindsTheCommonStride(t *testing.T) {
	if got := testkit.Must(tiling.Jagged(model.Ranks(4, 10, 13), tiling.Block{})).Tile.String(); got != "4:3+4" {
		t.Errorf("got %s", got)
	}
}

// counted counts the splits of block.
type counted struct{ splits *int }

func (c counted) Split(sizes []int) model.Split {
	*c.splits++
	return tiling.Block{}.Split(sizes)
}

func TestEachShapeIsSplitOnce(t *testing.T) {
	cut := counted{new(int)}
	testkit.Must(tiling.Plan{Tile: testkit.Must(model.RowMajor(50, 50)), Tiling: cut}.Schedule())
	if *cut.splits != 3 { // the whole, and a row as its anchor and as its sibling
		t.Errorf("%d splits", *cut.splits)
	}
}
