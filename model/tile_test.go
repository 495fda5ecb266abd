package model_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func tile(text string) model.Tile { return testkit.Must(model.ParseTile(text)) }

func ExampleTile_Select() {
	mesh, _ := model.ParseTile("2x4")
	even, _ := mesh.Select(1, 0, 4, 2)
	point, _ := even.PointOf(6)
	fmt.Println(even, slices.Collect(even.All()), point)
	// Output: 2x2:4x2 [0 2 4 6] [1 1]
}

func TestParseTile(t *testing.T) {
	for text, want := range map[string]string{
		"2x4": "2x4", "2,4": "2x4", "[2, 4]": "2x4", "2X4": "2x4", "host=2,gpu=4": "2x4", " 2 x 4 ": "2x4",
		"x=2,y=4": "2x4", "(4,)": "4", "2x4:4x1+0": "2x4", "2x2:8x2+1": "2x2:8x2+1", "[]+5": "[]+5", "2x2:5x2": "2x2:5x2",
		"4611686018427387903": "4611686018427387903",
	} {
		if got := tile(text).String(); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestRefusedTiles(t *testing.T) {
	for text, cause := range map[string]string{
		"": "is typed", "2x": "whole number", "2x0": "not positive", "2:-1": "negative", "2+-1": "negative",
		"2x2:1": "2 sizes but 1 strides", "2x2:1x1": "share rank 1", "2:0": "share rank 0", "a=2,a=3": "two dimensions",
		"4294967296x4294967296": "2^62", "2+4611686018427387903": "2^62", "1:4611686018427387904": "2^62",
		"99999999999999999999": "2^62", strings.Repeat("1x", 64) + "1": "limit of 64",
		"100000x100000:100001x100000": "2^28", strings.Repeat("2x", 25) + "2:" + strings.Repeat("3x", 25) + "3": "2^24",
	} {
		if _, err := model.ParseTile(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error about %q", text, err, cause)
		}
	}
}

// The locator is held to plain enumeration on arbitrary strides, most of which do not nest.
func TestLocatorAgreesWithEnumeration(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		for range 20 {
			sizes := rapid.SliceOfN(rapid.IntRange(1, 4), 0, 4).Draw(t, "sizes")
			strides := rapid.SliceOfN(rapid.IntRange(0, 40), len(sizes), len(sizes)).Draw(t, "strides")
			ranks := []model.Rank{3}
			for d, size := range sizes {
				var next []model.Rank
				for _, rank := range ranks {
					for i := range size {
						next = append(next, rank+model.Rank(i*strides[d]))
					}
				}
				ranks = next
			}
			got, err := model.NewTile(3, sizes, strides)
			if distinct := model.Ranks(ranks...).Len() == len(ranks); distinct != (err == nil) {
				t.Fatalf("distinct is %v, but the error is %v", distinct, err)
			}
			for rank := model.Rank(0); err == nil && rank < slices.Max(ranks)+50; rank++ {
				index, ok := got.IndexOf(rank)
				if want := slices.Index(ranks, rank); ok != (want >= 0) || ok && int(index) != want {
					t.Fatalf("rank %d: got index %d, %v; want %d", rank, index, ok, want)
				}
			}
		}
	})
}

func TestSlice(t *testing.T) {
	mesh := tile("host=2,gpu=4")
	for selection, want := range map[string]string{
		"gpu=0:4:2": "2x2:4x2", "1=0:4:2": "2x2:4x2", "host=1": "1x4+4", "gpu=1:": "2x3:4x1+1", "gpu=::3": "2x2:4x3",
		"rack=0": "", "2=0": "", "gpu": "", "gpu=": "", "gpu=0:5": "", "gpu=0:4:0": "", "gpu=0:1:1:1": "",
		"host=0:1:4611686018427387903": "",
	} {
		got, err := mesh.Slice(selection)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%s: got %v, %v; want %q", selection, got, err, want)
		}
	}
}

func TestRankSetAgreesWithAMap(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var set, decoded model.RankSet
		plain := map[model.Rank]bool{}
		for _, first := range rapid.SliceOf(rapid.Int64Range(0, 60)).Draw(t, "firsts") {
			last := first + rapid.Int64Range(-1, 6).Draw(t, "length")
			set.AddRange(model.Rank(first), model.Rank(last))
			for rank := first; rank <= last; rank++ {
				plain[model.Rank(rank)] = true
			}
		}
		parsed := testkit.Must(model.ParseRanks(set.String()))
		if err := json.Unmarshal(testkit.Must(json.Marshal(set)), &decoded); err != nil {
			t.Fatal(err)
		}
		for rank := range model.Rank(70) {
			if set.Contains(rank) != plain[rank] || parsed.Contains(rank) != plain[rank] {
				t.Fatalf("%v is wrong about %d", set, rank)
			}
		}
		if set.Len() != len(plain) || decoded.String() != set.String() {
			t.Fatalf("%v has %d ranks and decodes as %v; want %d", set, set.Len(), decoded, len(plain))
		}
	})
}

func ExampleRoster() {
	pair, _ := model.ParseTile("2+8")
	hosts, _ := model.NewRoster(pair, []string{"alpha", "beta"})
	for from, to := range hosts.Steps(slices.Values([]model.Step{{From: 8, To: 9}})) {
		fmt.Println(from, "sends to", to)
	}
	// Output: alpha sends to beta
}

func TestRanksAreSpeltAsRanges(t *testing.T) {
	for text, want := range map[string]string{"": "", "3, 0,1": "0,1,3", "[8 - 11 7]": "7-11", "5-5,2,4,3": "2-5", "9,1-3,4-8": "1-9"} {
		if got := testkit.Must(model.ParseRanks(text)); got.String() != want || got.Clone().String() != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"-1", "3-2", "1-", "a", "1.5", "4611686018427387904"} {
		if got, err := model.ParseRanks(text); err == nil {
			t.Errorf("%q is taken as %v", text, got)
		}
	}
}

func TestSelectAndReshapeMatchTheVectors(t *testing.T) {
	type vector struct {
		Tile                         model.Tile
		Dim, Begin, End, Step, Limit int
		Result                       *model.Tile
	}
	for _, v := range slices.Concat(testkit.Vectors[vector](t, "tile/select.jsonl"), testkit.Vectors[vector](t, "tile/reshape.jsonl")) {
		got, err := v.Tile.Select(v.Dim, v.Begin, v.End, v.Step)
		if v.Limit > 0 {
			got, err = v.Tile.Reshape(v.Limit)
		}
		if (err != nil) != (v.Result == nil) || err == nil && got.String() != v.Result.String() {
			t.Fatalf("%+v: got %v, %v", v, got, err)
		}
	}
}

func TestReshapeAgreesWithTrialDivision(t *testing.T) {
	for size := 2; size <= 200; size++ {
		for limit := 1; limit <= size+1; limit++ {
			var want []int
			rest := size
			for divisor := limit; divisor >= 2; divisor-- {
				for ; rest%divisor == 0; rest /= divisor {
					want = append(want, divisor)
				}
			}
			if rest > 1 {
				want = append(want, rest)
			}
			if got := testkit.Must(testkit.Must(model.RowMajor(size)).Reshape(limit)).Sizes(); !slices.Equal(got, want) {
				t.Fatalf("%d at limit %d: got %v, want %v", size, limit, got, want)
			}
		}
	}
	if _, err := tile("4").Reshape(0); err == nil {
		t.Error("limit 0 is taken")
	}
}

func TestPointsAndRanks(t *testing.T) {
	tangled := tile("3x2:2x3+10")
	if got := testkit.Must(tangled.PointOf(13)); !slices.Equal(got, model.Point{0, 1}) ||
		testkit.Must(tangled.RankOf(model.Point{2, 1})) != 17 || testkit.Must(tangled.RankOf(model.Point{0, 0})) != 10 {
		t.Errorf("rank 13 is at %v", got)
	}
	for _, point := range []model.Point{{0}, {3, 0}, {0, -1}} {
		if rank, err := tangled.RankOf(point); err == nil {
			t.Errorf("%v is rank %d", point, rank)
		}
	}
	var zero model.Tile
	if index, ok := zero.IndexOf(0); zero.Len() != 1 || index != 0 || !ok || !zero.Consecutive() || tangled.Consecutive() {
		t.Error("the zero tile does not hold just rank 0")
	}
}

func TestTilesAtTheLimitsAreTaken(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("1x", 63) + "1", "1+4611686018427387903", "1:4611686018427387903", "1:0", "16384x16384:16385x16384",
	} {
		var back model.Tile
		if err := json.Unmarshal(testkit.Must(json.Marshal(tile(text))), &back); err != nil || back.String() != text {
			t.Errorf("%s comes back as %v, %v", text, back, err)
		}
	}
	for _, sizes := range [][]int{slices.Repeat([]int{1}, 65), {1 << 31, 1 << 31}} {
		if _, err := model.RowMajor(sizes...); err == nil {
			t.Errorf("%v is taken", sizes)
		}
	}
}

func TestReshapeFactorsHugeSizesAtOnce(t *testing.T) {
	if got := testkit.Must(tile("2305843009213693952").Reshape(1<<60 + 5)).Sizes(); !slices.Equal(got, []int{1 << 60, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestAHugeNestedTileNeedsNoEnumeration(t *testing.T) {
	if index, ok := tile("1000000x1000000:1x1000000").IndexOf(1000001); !ok || index != 1000001 {
		t.Errorf("got %d, %v", index, ok)
	}
}
