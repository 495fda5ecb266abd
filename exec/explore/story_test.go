package explore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// momentsOf has a moment for each letter: a, b and c at ranks 0, 1 and 2, a capital for a fault there, and
// > for a message from rank 0 to rank 1.
func momentsOf(letters string) (moments []spec.Moment) {
	for _, letter := range letters {
		moment := spec.Moment{Label: string(letter), Fault: strings.ContainsRune("ABC", letter)}
		moment.Rank = model.Rank(max(0, strings.Index("abc", strings.ToLower(moment.Label))))
		if letter == '>' {
			moment.To = new(model.Rank(1))
		}
		moments = append(moments, moment)
	}
	return moments
}

func TestAbridge(t *testing.T) {
	times := strings.Repeat
	gap := func(rank, steps int) string {
		return fmt.Sprintf("rank %d and others take %d steps, not shown", rank, steps)
	}
	for name, c := range map[string]struct {
		story  string
		blamed []model.Rank
		want   string
	}{
		"short enough":             {times("a", 30), []model.Rank{1}, times("a", 30)},
		"nothing at the rank":      {times("a", 31), []model.Rank{1}, gap(0, 31)},
		"nobody is blamed":         {times("c", 31), nil, gap(2, 19) + times("c", 12)},
		"the first faults":         {times("C", 31), []model.Rank{1}, times("C", 12) + gap(2, 19)},
		"messages to the rank":     {">" + times("a", 29) + "b", []model.Rank{1}, ">" + gap(0, 29) + "b"},
		"a gap of one is told":     {"bcbccb" + times("a", 25), []model.Rank{1}, "bcb" + gap(2, 2) + "b" + gap(0, 25)},
		"either of two is blamed":  {"c" + times("a", 29) + "b", []model.Rank{1, 2}, "c" + gap(0, 29) + "b"},
		"faults and last together": {"A" + times("b", 30), []model.Rank{1}, "A" + gap(1, 18) + times("b", 12)},
	} {
		var got string
		for _, moment := range abridge(momentsOf(c.story), spec.Findings{{Ranks: c.blamed}}) {
			got += moment.Label
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestContrast(t *testing.T) {
	for name, c := range map[string]struct{ first, second, want string }{
		"only the ranks' turns differ": {"abab", "bbaa", ""},
		"until both have told alike":   {"baA>aa", "a>Aaab", "A> >A"},
		"the second run stops short":   {"aab", "ab", ""},
		"at most twelve of each":       {strings.Repeat("a", 13), strings.Repeat("A", 13), "aaaaaaaaaaaa AAAAAAAAAAAA"},
	} {
		var got string
		for _, moment := range contrast(momentsOf(c.first), momentsOf(c.second)) {
			if moment.Fault { // the first of each run
				got += " "
			}
			got += moment.Label[:1]
		}
		if got = strings.TrimSpace(got); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
