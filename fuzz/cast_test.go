package fuzz

import (
	"testing"

	gofuzz "github.com/google/gofuzz"
	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/model"
)

func FuzzTileLaws(f *testing.F) { fuzzLaws(f, catalogue.TileCases(256), catalogue.TileLaws()) }

func FuzzCast(f *testing.F) {
	faultFree := rapid.Map(gen.Casts(256), func(c gen.Cast) gen.Cast {
		c.Down = model.RankSet{}
		return c
	})
	fuzzLaws(f, faultFree, catalogue.TilingLaws(), catalogue.BoundLaws(), catalogue.CastLaws(), catalogue.ReshapeLaw())
}

func FuzzCastWithFailures(f *testing.F) {
	fuzzLaws(f, gen.Casts(256), catalogue.CastLaws(), catalogue.JaggedLaw(), catalogue.ReshapeLaw())
}

func FuzzPlantedFaults(f *testing.F) { fuzzLaws(f, gen.Casts(64), catalogue.PlantedFaultLaw()) }

// hostile fills a value with numbers that are tiny, at a limit, or anything at all.
func hostile(data []byte, value any) {
	gofuzz.NewFromGoFuzz(data).NilChance(0.1).NumElements(0, 4).Funcs(func(n *int, c gofuzz.Continue) {
		edges := []int{-1, 1 << 31, 1 << 32, 1<<62 - 1, 1 << 62, 1<<63 - 1, -1 << 63, int(c.Uint64())}
		*n = c.Intn(7)
		if c.Intn(8) == 0 {
			*n = edges[c.Intn(len(edges))]
		}
	}).Fuzz(value)
}

func FuzzHostileTile(f *testing.F) {
	for seed := range byte(64) {
		f.Add(randomBytes(seed, 256))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var raw struct {
			Offset int
			Dims   []struct{ Size, Stride int }
			Case   catalogue.TileCase
		}
		hostile(data, &raw.Offset)
		hostile(data[len(data)/4:], &raw.Dims)
		hostile(data[len(data)/2:], &raw.Case.Selection)
		var sizes, strides []int
		for _, dim := range raw.Dims {
			sizes, strides = append(sizes, dim.Size), append(strides, dim.Stride)
		}
		tile, err := model.NewTile(model.Rank(raw.Offset), sizes, strides)
		if err != nil {
			return
		}
		last := model.Index(tile.Len() - 1)
		if index, ok := tile.IndexOf(tile.RankAt(last)); !ok || index != last || tile.RankAt(last) >= model.RankLimit {
			t.Fatalf("the last member of %v is at %d", tile, index)
		}
		raw.Case.Tile, raw.Case.Limit = tile, 2
		if tile.Len() <= 4096 {
			if findings := catalogue.TileLaws().Check(raw.Case); len(findings) > 0 {
				t.Fatal(findings)
			}
		}
	})
}
