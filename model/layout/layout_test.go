package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func parsed(text string) Layout { return testkit.Must(Parse(numbers.Replace(text))) }

func TestNegativeNumbersAreRefused(t *testing.T) {
	_, stride := New(Int(2), Int(-1))
	_, extent := Compact(Ints(-2, 3))
	_, index := parsed("4").Offset(-1)
	_, position := Replace(parsed("4"), -1, Layout{})
	p := testkit.Must(NewPadded(Shape2D{2, 2}, Shape2D{2, 2}))
	_, row := p.Offset(-1, 1)
	_, col := p.Offset(1, -1)
	_, _, offset := p.Coordinate(-1)
	const want = `the stride -1 is negative
the extent -2 is not positive
the index -1 is outside the shape 4, whose size is 4
4:1 has no mode -1
(-1,1) is outside the padded shape 2x2
(1,-1) is outside the padded shape 2x2
the offset -1 is outside the 4 that 2x2 takes up`
	if got := errors.Join(stride, extent, index, position, row, col, offset).Error(); got != want {
		t.Error(got)
	}
}

func TestTilesAndLayoutsListTheSameMembers(t *testing.T) {
	tile := testkit.Must(model.ParseTile("2x3:8x2+1"))
	l := FromTile(tile)
	if back := testkit.Must(l.Tile(1)); l.String() != "(3,2):(2,8)" || back.String() != tile.String() {
		t.Errorf("%v gives %v and then %v", tile, l, back)
	}
	if got := FromTile(model.Tile{}).String(); got != "1:0" {
		t.Errorf("the tile of no dimensions gives %s", got)
	}
}

func TestLayoutsSurviveJSONAndShareNoStorage(t *testing.T) {
	l := parsed("(2,(3,4))")
	l.Parts()[0], l.Shape().Items()[0] = Layout{}, Int(9)
	var back Layout
	if err := json.Unmarshal(testkit.Must(json.Marshal(l)), &back); err != nil || back.String() != "(2,(3,4)):(1,(2,6))" {
		t.Error(back, err)
	}
	if got := fmt.Sprint(back.Shape().Items(), len(Functions()), Functions()[0]); got != "[2 (3,4)] 24coalesce(A)" {
		t.Error(got)
	}
}

func TestApplyRefusesAndSaysWhy(t *testing.T) {
	for want, call := range map[string]Call{
		`compose(4): "compose" is not one of eval, idx2crd, crd2idx, coalesce, composition, complement, ` +
			`logical_divide, logical_product and right_inverse`: {Op: "compose", A: "4"},
		`coalesce(): a: column 1: expected a number or "(", found the end`:         {Op: OpCoalesce},
		`composition(4): b: column 1: expected a number or "(", found the end`:     {Op: OpComposition, A: "4"},
		`composition(4, 2:): b: column 3: expected a number or "(", found the end`: {Op: OpComposition, A: "4", B: "2:"},
		`crd2idx(4, 1:1): b: column 2: expected the end, found ":1"`:               {Op: OpCrd2Idx, A: "4", B: "1:1"},
		"crd2idx(4, 4): the index 4 is outside the shape 4, whose size is 4":       {Op: OpCrd2Idx, A: "4", B: "4", N: new(1)},
		"eval(4): eval needs an index, n":                                          {Op: OpEval, A: "4"},
		"idx2crd(4, 4): the index 4 is outside the shape 4, whose size is 4":       {Op: OpIdx2Crd, A: "4", N: new(4)},
		"complement(4, 0): the cotarget 0 is not positive":                         {Op: OpComplement, A: "4", N: new(0)},
	} {
		if _, err := Apply(call); fmt.Sprintf("%v: %v", call, err) != want {
			t.Errorf("%v: %v; want %s", call, err, want)
		}
	}
	if got := testkit.Must(Apply(Call{Op: OpComplement, A: "1"})); got.Result != "1:0" {
		t.Errorf("the default cotarget gives %v", got)
	}
	for a, listed := range map[string]int{"1048576": 1 << 20, "1048577": 0} {
		if got := testkit.Must(Apply(Call{Op: OpCoalesce, A: a})); len(got.Offsets) != listed {
			t.Errorf("%s lists %d offsets", a, len(got.Offsets))
		}
	}
}

func TestPaddedMatchesTheVectors(t *testing.T) {
	for _, v := range testkit.Vectors[struct {
		Rows, Cols, Sublanes, Lanes int
		PaddedRows                  int `json:"padded_rows"`
		PaddedCols                  int `json:"padded_cols"`
		Probes                      [][3]int
		TileBases                   [][3]int `json:"tile_bases"`
	}](t, "layout/padded.jsonl") {
		matrix, tile := Shape2D{v.Rows, v.Cols}, Shape2D{v.Sublanes, v.Lanes}
		p := testkit.Must(NewPadded(matrix, tile))
		if p.Shape() != (Shape2D{v.PaddedRows, v.PaddedCols}) || p.Matrix() != matrix || p.Tile() != tile {
			t.Errorf("%v in %v is padded to %v", matrix, tile, p.Shape())
		}
		for _, probe := range v.Probes {
			offset := testkit.Must(p.Offset(probe[0], probe[1]))
			row, col, err := p.Coordinate(offset)
			if err != nil || probe != [3]int{row, col, offset} || p.IsPadding(offset) != (row >= v.Rows || col >= v.Cols) {
				t.Errorf("%v in %v: %v gives (%d,%d) at %d: %v", matrix, tile, probe, row, col, offset, err)
			}
		}
		for _, base := range v.TileBases {
			if got := testkit.Must(p.TileBase(base[0], base[1])); got != base[2] {
				t.Errorf("%v in %v: the base %v is %d", matrix, tile, base, got)
			}
		}
	}
}

func TestElementsLeaveOutPadding(t *testing.T) {
	p := testkit.Must(NewPadded(Shape2D{2, 3}, Shape2D{3, 2}))
	if got := slices.Collect(p.Elements()); !slices.Equal(got, []int{0, 1, 6, 2, 3, 8}) || !p.IsPadding(12) {
		t.Error(got)
	}
	for range p.Elements() {
		break // the iterator must stop when told to
	}
	for range p.Layout().Offsets() {
		break
	}
}

func checkCollision(t *testing.T, l Layout, c *Collision) {
	t.Helper()
	indices := testkit.Must(Compact(l.Shape()))
	if testkit.Must(l.Crd2Idx(c.First)) != c.Offset || testkit.Must(l.Crd2Idx(c.Second)) != c.Offset ||
		testkit.Must(indices.Crd2Idx(c.First)) >= testkit.Must(indices.Crd2Idx(c.Second)) {
		t.Fatalf("%v: %v is no collision", l, c)
	}
}

func TestCollisionsAndGapsAgreeWithListing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		modes, highest := make([]Mode, 1+random.IntN(5)), 4<<random.IntN(7)
		for k := range modes {
			modes[k] = Mode{1 + random.IntN(4), random.IntN(highest)}
		}
		l := testkit.Must(FromModes(modes...))
		used, gap := slices.Compact(slices.Sorted(l.Offsets())), 0
		for gap < len(used) && used[gap] == gap {
			gap++
		}
		if got, found := l.FirstGap(); found != (gap < len(used)) || got != gap%len(used) {
			t.Fatalf("%v: the first gap is given as %d, %v", l, got, found)
		}
		for _, steps := range []int{0, searchSteps} { // with none, it falls back on listing
			c := testkit.Must(l.collisionWithin(steps))
			if (c == nil) != (len(used) == l.Size()) {
				t.Fatalf("%v: the collision is given as %v", l, c)
			}
			if c != nil {
				checkCollision(t, l, c)
			}
		}
	}
}

func TestHugeLayoutsAreDecidedInFewSteps(t *testing.T) {
	for text, want := range map[string]struct {
		steps     int
		injective bool
	}{
		"(1048576,1048576)":                       {0, true},
		"(1048576,1048576):(1048577,1048576)":     {0, true},
		"(1048578,1048578):(1048577,1048576)":     {0, false},
		"(1048576,1048576):(5,0)":                 {0, false},
		"(2,2,2,1073741824):(2,3,5,100)":          {3, false},
		"(2,1048576,1048576):(1,2097154,2097152)": {0, true},
		"(1024,1024,1048576):(1025,1024,1048577)": {3, false},
	} {
		l := parsed(text)
		c, err := l.collisionWithin(want.steps)
		if err != nil || (c == nil) != want.injective {
			t.Errorf("%v: %v, %v", l, c, err)
		} else if c != nil {
			checkCollision(t, l, c)
		}
	}
}

func TestASearchThatRunsOutCannotTell(t *testing.T) {
	if c, err := parsed("(2,2,2,131072):(2,3,5,100)").collisionWithin(0); c == nil || err != nil {
		t.Errorf("2^20 elements can be listed, but give %v, %v", c, err)
	}
	larger := parsed("(2,2,2,131073):(2,3,5,100)")
	if _, err := larger.collisionWithin(2); !errors.Is(err, ErrCannotTell) {
		t.Errorf("two steps give %v", err)
	}
	if c, err := larger.Collision(); c == nil || err != nil {
		t.Errorf("the whole search gives %v, %v", c, err)
	}
}
