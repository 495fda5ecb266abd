package mesh

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
)

func ExampleMerge() {
	ctas, _ := Parse("cta=4[2]")
	warp, _ := Parse("thread=128(4,32)[1]")
	scope, _ := Merge(ctas, warp)
	tile, _ := scope.Tile()
	fmt.Println(scope)
	fmt.Println(tile.Root(), tile.Len())
	// Output:
	// cta 1:1@2, thread (1,32):(32,1)@32
	// 288 32
}

var shorthand = strings.NewReplacer("CT", "cta=4,thread=128(2,2,4,32)", "C", "cta=4(4)", "T", "thread=128(4,32)",
	"F", "thread=128(128)", "LL", "cta=4,thread=128", "MAX", "4611686018427387903")

func parsed(text string) Mesh { return testkit.Must(Parse(shorthand.Replace(text))) }

// expect checks lines of "input => answer" and "input !! the end of the error".
func expect(t *testing.T, table string, answer func(input string) (any, error)) {
	t.Helper()
	for line := range strings.Lines(table) {
		input, want, answered := strings.Cut(strings.TrimSpace(line), " => ")
		if !answered {
			input, want, _ = strings.Cut(input, " !! ")
		}
		got, err := answer(shorthand.Replace(input))
		if answered && (err != nil || fmt.Sprint(got) != want) || !answered && !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, %v; want %s", input, got, err, want)
		}
	}
}

func parseAny(text string) (any, error) { return Parse(text) }

func TestCutting(t *testing.T) {
	expect(t, `CT => cta (2,2):(2,1), thread (4,32):(32,1)
		LL => cta 4:1, thread 128:1
		LL(4,1,128) => cta (4,1):(1,1), thread 128:1
		LL(1,4,128,1) => cta (1,4):(4,1), thread (128,1):(1,1)
		LL((2,2),128) => cta (2,2):(2,1), thread 128:1
		LL((2),(4,8)):((2),(1,4)) => cta 2:2, thread (4,8):(1,4)
		LL((2,2),(4,32)) => cta (2,2):(2,1), thread (4,32):(32,1)
		LL((4),(4),(32)) => cta 4:1, thread (4,32):(32,1)
		 gpu = 1 , x=2 (2) => gpu 1:0, x 2:1
		thread=128(256) => thread 256:1
		LL(2,256) !! an axis of extent 256 crosses the boundary of cta, whose size is 4
		LL(4,128,2) !! axes are left over after the last level is complete
		LL(4,128):(1,4) !! cta: the stride 1 is not a multiple of the level's unit, 128
		LL(4,64):(128,1) !! there are too few axes to fill thread, whose size is 128
		thread=4,thread=8 !! the level thread is listed twice
		a=0 !! a: the size 0 is not positive
		a=MAX => a 4611686018427387903:1
		a=2,b=2305843009213693952 !! the number of devices is not below the limit of 2^62
		a=99999999999999999999 !! the number of devices is not below the limit of 2^62
		4,128 !! thread=128(4,32)[1]
		a=4(w=4 !! in "(4": column 3: expected "," or ")", found the end`, parseAny)
}

func TestSlicing(t *testing.T) {
	expect(t, `T[1] => thread (1,32):(32,1)@32
		T[-1] => thread (1,32):(32,1)@96
		T[-4] => thread (1,32):(32,1)
		T[1:3,8:16] => thread (2,8):(32,1)@40
		T[:, -2: : 1] => thread (4,2):(32,1)@30
		T[0:4, :-31] => thread (4,1):(32,1)
		CT[1,0,2:4] => cta (1,1):(2,1)@2, thread (2,32):(32,1)@64
		T[4] !! thread: the range 4:5 is outside an axis of extent 4
		T[0:5] !! the range 0:5 is outside an axis of extent 4
		T[-5:] !! the range -5: is outside an axis of extent 4
		T[2:2] !! the range 2:2 is empty
		T[:0] !! the range :0 is empty
		T[::2] !! the key "::2" has a step other than 1
		T[1][0] !! a slice cannot be sliced again
		T[4][0] !! is outside an axis of extent 4
		T[0,0,0] !! there are more keys (3) than axes (2)
		T[] !! the key "" is not INDEX or BEGIN:END
		T[0:1:1:1] !! the key "0:1:1:1" is not INDEX or BEGIN:END
		T[1 !! thread=128(4,32)[1]`, parseAny)
}

func TestMerging(t *testing.T) {
	expect(t, `C[2] / T[1] => cta 1:1@2, thread (1,32):(32,1)@32
		C / T[1] => cta 4:1, thread (1,32):(32,1)@32
		T / F => thread 128:1
		T / CT => cta (2,2):(2,1), thread (4,32):(32,1)
		CT[1,0] / F[32:64] => cta (1,1):(2,1)@2, thread 32:1@32
		C / T[1] / T[2] => cta 4:1, thread (1,32):(32,1)@64
		C[0] / thread=128(256) => cta 1:1, thread 256:1
		CT / C !! cta 4:1 shares levels with cta (2,2):(2,1), thread (4,32):(32,1), but neither has all of them nor is its last levels
		CT / gpu=2,thread=128 !! nor is its last levels
		a=2,b=2,c=2 / c=2,b=2 !! nor is its last levels
		C / thread=128(129) !! thread 129:1 has 129 positions, but the level's size is 128
		C / thread=128(256) !! thread 256:1 has 256 positions, but the level's size is 128
		a=MAX / b=2 !! not below the limit of 2^62
		C / !! thread=128(4,32)[1]`, parseAny)
	if _, err := parsed("C / T[1]").Slice(At(0)); err == nil {
		t.Error("a merge with a slice in it can be sliced")
	}
	if _, err := parsed("T[1] / F").Slice(At(0)); err != nil {
		t.Errorf("a slice that was replaced still counts: %v", err)
	}
}

func TestContainment(t *testing.T) {
	expect(t, `C / T[1] / T[2] !! thread 64 to 95 is not within the enclosing thread 32 to 63
		C / T[1] / F[31:40] !! thread 31 to 39 is not within the enclosing thread 32 to 63
		C / T[1] / F[40:65] !! thread 40 to 64 is not within the enclosing thread 32 to 63
		C / T[1] / F[32:64] => cta 4:1, thread 32:1@32
		C / T[1:,:8] / F[32] !! thread (3,8):(32,1)@32 has a gap at position 40
		C / F / T[:,1] !! thread (4,1):(32,1)@1 has a gap at position 2
		a=2,b=4,c=4[:,:,:2] / b=4,c=4 !! c 0 to 3 is not within the enclosing c 0 to 1
		T[1] / T[2] => thread (1,32):(32,1)@64
		CT / C[1] !! nor is its last levels`, func(text string) (any, error) { return ParseContained(text) })
}

func TestCovers(t *testing.T) {
	expect(t, `T[1] by F[32:64] => true
		thread=128(32,4):(1,32) by T => true
		T by CT => true
		a=9(3,2):(1,1) by a=9(2,3):(1,1) => true
		T[1] by F[0:32] => false
		T[1] by T => false
		T[0] by T => false
		a=4(2) by a=2 => false
		CT by T => false`, func(text string) (any, error) {
		value, scope, _ := strings.Cut(text, " by ")
		return testkit.Must(Parse(scope)).Covers(testkit.Must(Parse(value))), nil
	})
}

func TestTile(t *testing.T) {
	expect(t, `CT => 2x2x4x32
		LL[2,64] => 1x1:128x1+320
		CT[1,0,2:4] => 1x1x2x32:256x128x32x1+320
		C[2] / T[1] => 1x1x32:128x32x1+288
		a=4,b=4((1),(4)):((MAX),(1)) => 1x4:16x1
		a=4(5) !! a 5:1 reaches position 4, but the level's size is 4
		a=4(2,2):(1,1) !! two points share rank 1: [0 1] and [1 0]`, func(text string) (any, error) {
		return testkit.Must(Parse(text)).Tile()
	})
}

func TestNames(t *testing.T) {
	m := parsed("cta=4 / thread=128(warp = 4, 2, x1=16)[1]")
	m.Levels()[1].Axes[0].Name = "changed"
	expect(t, `cta => 0
		warp => 1
		x1 => 3
		thread !! "thread" names 3 axes of cta 4:1, thread (1,2,16):(32,16,1)@32, not one
		gpu !! "gpu" names 0 axes of cta 4:1, thread (1,2,16):(32,16,1)@32, not one`,
		func(name string) (any, error) { return m.Dim(name) })
}

func TestLimits(t *testing.T) {
	levels := func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf(",a%d=1", i)
		}
		return text[1:]
	}
	axes := func(name string, n int) string { return name + "=1(" + strings.Repeat("1,", n) + ")" }
	expect(t, levels(64)+" => 64\n"+levels(65)+" !! 65 levels are past the limit of 64\n"+axes("a", 64)+" => 1\n"+
		axes("a", 65)+" !! 65 axes are past the limit of 64\n"+axes("a", 64)+"/b=1 !! 65 axes are past the limit of 64",
		func(text string) (any, error) {
			m, err := Parse(text)
			return len(m.Levels()), err
		})
	for want, level := range map[string]Level{
		"a level has no name":             {Size: 1},
		"a: the start -1 is negative":     {Name: "a", Size: 1, Start: -1},
		"a: the extent 0 is not positive": {Name: "a", Size: 1, Axes: []Axis{{}}},
		errOverflow.Error():               {Name: "a", Size: 1, Axes: []Axis{{"", 2, 1}}, Start: 1<<62 - 1},
		"<nil>":                           {Name: "a", Size: 1, Start: 1<<62 - 1},
	} {
		if _, err := New(level); fmt.Sprint(err) != want {
			t.Errorf("%v; want %s", err, want)
		}
	}
	if _, err := Cut([]Level{{Name: "a", Size: 2}, {Name: "b", Size: 2}}, []Axis{{}}); err == nil {
		t.Error("an extent of 0 is cut")
	}
	if _, err := Cut([]Level{{Name: "a", Size: 2}, {Name: "b"}}, nil); fmt.Sprint(err) != "b: the size 0 is not positive" {
		t.Error(err)
	}
	if m := testkit.Must(Cut([]Level{{Name: "a", Size: 2, Start: 1}}, nil)); m.String() != "a 1:0" {
		t.Errorf("cutting keeps a start: %v", m)
	}
}

func TestWindow(t *testing.T) {
	const grouped = "((4,8),16):((256,16),1)"
	expect(t, `(8,16):(16,1) 2,3,2 4,4,1 => 36 (3,4):(32,1)
		`+grouped+` 16,8,1 4,8,1 => 516 ((8),8):((16),1)
		`+grouped+` 0,32,1 0,16,1 => 0 ((4,8),16):((256,16),1)
		`+grouped+` 11,1,1 15,1,1 => 319 (1,1):(0,1)
		`+grouped+` 4,8,1 0,1,1 !! axis 0: the window has no layout: a group needs a step of 1, and a start that is a multiple of the size
		`+grouped+` 0,8,2 0,1,1 !! a multiple of the size
		`+grouped+` 0,4,1 0,1,1 !! the window has no layout: the size 4 is not a product of the group's smallest-stride modes
		`+grouped+` 0,16,1 0,1,1 !! the size 16 is not a product of the group's smallest-stride modes
		8:3 1,4,2 => 3 4:6
		8:3 2,4,2 !! axis 0: start 2, size 4 and step 2 do not fit its extent, 8
		8:3 8,1,2 !! do not fit its extent, 8
		8:3 -1,1,1 !! do not fit its extent, 8
		8:3 0,0,1 !! do not fit its extent, 8
		8:3 0,1,0 !! do not fit its extent, 8
		8:1 0,1,MAX => 0 1:4611686018427387903
		8:2 0,1,2305843009213693952 !! the stride times the step is not below the limit of 2^62
		(8,2) 0,1,1 !! a window of (8,2):(1,8) needs one span for each of its axes`, func(text string) (any, error) {
		fields := strings.Fields(text)
		spans := make([]Span, len(fields)-1)
		for i := range spans {
			testkit.Must(fmt.Sscanf(fields[i+1], "%d,%d,%d", &spans[i].Start, &spans[i].Size, &spans[i].Step))
		}
		offset, window, err := Window(testkit.Must(layout.Parse(fields[0])), spans...)
		if errors.Is(err, ErrNoLayout) != strings.Contains(fmt.Sprint(err), "no layout") {
			t.Errorf("%v does not wrap ErrNoLayout", err)
		}
		return fmt.Sprint(offset, " ", window), err
	})
}

func TestTranspose(t *testing.T) {
	expect(t, `(4,6) (1,0) => (6,4):(1,6)
		(2,3,4) (2,0,1) => (4,2,3):(1,12,4)
		(4,6) 0 !! [0] is not a permutation of the axes of the shape [4 6]
		(4,6) (1,0,2) !! is not a permutation of the axes of the shape [4 6]
		(4,6) (1,1) !! is not a permutation of the axes of the shape [4 6]
		(4,0) (1,0) !! the size 0 is not positive`, func(text string) (any, error) {
		shape, perm, _ := strings.Cut(text, " ")
		return Transpose(testkit.Must(layout.ParseTuple(shape)).Flat(), testkit.Must(layout.ParseTuple(perm)).Flat())
	})
	if got := testkit.Must(Transpose(nil, nil)); got.String() != "1:0" {
		t.Errorf("a scalar gives %v", got)
	}
}
