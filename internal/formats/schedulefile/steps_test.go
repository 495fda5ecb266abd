package schedulefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

// The fast path may decline a value, but what it reads must be what the general path reads.
func TestPlainStepsAgreeWithTheGeneralPath(t *testing.T) {
	odd := []string{"-1", "-0", "1.0", "1.5", "1e1", "1E+1", `"1"`, "null", "[]", "[1]", "[1,2]", "{}",
		"999999999999999999", "4611686018427387903", "4611686018427387904", "18446744073709551617"}
	oddly := func(t *rapid.T, usual string) string {
		if rapid.IntRange(0, 30).Draw(t, "odd") == 7 {
			return rapid.SampledFrom(odd).Draw(t, "value")
		}
		return usual + rapid.SampledFrom([]string{"", " ", "\r\n\t"}).Draw(t, "space")
	}
	rank := rapid.Custom(func(t *rapid.T) string { return oddly(t, fmt.Sprint(rapid.Int64Range(0, 1<<55).Draw(t, "rank"))) })
	step := rapid.Custom(func(t *rapid.T) string {
		n := rapid.SampledFrom([]int{2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0, 1, 3}).Draw(t, "ends")
		return oddly(t, "["+strings.Join(rapid.SliceOfN(rank, n, n).Draw(t, "ranks"), ",")+"]")
	})
	taken, declined := 0, 0
	testkit.Check(t, func(t *rapid.T) {
		for range 20 {
			text := []byte(strings.TrimSpace(oddly(t, "["+strings.Join(rapid.SliceOfN(step, 0, 4).Draw(t, "steps"), ",")+"]")))
			if !jsontext.Value(text).IsValid() {
				t.Fatalf("%s is not JSON", text)
			}
			source := files.Source{Name: "a", Text: text}
			want, wantErr := eachStep(jsonfile.NewReaderAt(source, 0))
			got, err := readSteps(jsonfile.NewReaderAt(source, 0))
			if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s: %v, %v; the general path gives %v, %v", text, got, err, want, wantErr)
			}
			if _, plain := plainSteps(text); plain {
				taken++
			} else {
				declined++
			}
		}
	})
	if min(taken, declined) < 100 {
		t.Errorf("the fast path took %d values and declined %d", taken, declined)
	}
}
