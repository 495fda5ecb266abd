package files

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func TestTypedMembersAgreeWithAList(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var items []string
		var ranks []model.Rank
		for range rapid.IntRange(1, 4).Draw(t, "items") {
			first, more := rapid.IntRange(0, 40).Draw(t, "first"), rapid.IntRange(0, 3).Draw(t, "more")
			items = append(items, fmt.Sprintf("%d-%d", first, first+more))
			for i := range more + 1 {
				ranks = append(ranks, model.Rank(first+i))
			}
		}
		got, err := ParseMembers(strings.Join(items, ","))
		want, wantErr := model.List(ranks...)
		if (err == nil) != (wantErr == nil) || err == nil && got.Len() != want.Len() {
			t.Fatalf("%v: %v, but a list gives %v", items, err, wantErr)
		}
		for rank := model.Rank(0); rank < 45 && err == nil; rank++ {
			index, ok := got.IndexOf(rank)
			if wantIndex, wantOK := want.IndexOf(rank); ok != wantOK || ok && (index != wantIndex || got.RankAt(index) != rank) {
				t.Fatalf("%v: rank %d is at %d, %v", items, rank, index, ok)
			}
		}
	})
}
