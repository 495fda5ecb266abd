package words

import "testing"

func TestNearMisses(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"dwon", "down"}: true, {"link", "links"}: true, {"Rounds", "round"}: true, {"donw", "down"}: true,
		{"c_o-mbine", "combine"}: true, {"cobmien", "combine"}: true, {"rant", "rank"}: true,
		{"host", "root"}: false, {"", "op"}: false, {"bytes", "steps"}: false, {"comment", "combine"}: false,
	} {
		if IsNearMiss(pair[0], pair[1]) != want {
			t.Errorf("%q for %q: want %v", pair[0], pair[1], want)
		}
	}
}
