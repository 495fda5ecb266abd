package tiletest_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/tiletest"
)

// star broadcasts from the root to each other rank for which serves is true.
func star(serves func(ranks int, rank model.Rank) bool) tiletest.Algorithm {
	return func(call model.Call, _ bool) (*program.Program, error) {
		b := program.NewBuilder("star", call)
		root := b.Thread(call.Root)
		root.Copy(program.Output.At(0), program.Input.At(0), call.Count)
		for rank := range (model.Group{Members: call.Members}).Live() {
			if rank != call.Root && serves(call.Members.Len(), rank) {
				root.Send(rank, program.Input.At(0), call.Count)
				b.Thread(rank).Receive(call.Root, program.Output.At(0), call.Count)
			}
		}
		return b.Build()
	}
}

func TestAlgorithmsAreBlamedOnlyForFaults(t *testing.T) {
	right := star(func(int, model.Rank) bool { return true })
	for want, algorithm := range map[string]tiletest.Algorithm{
		"": right,
		"the sizes that fail are 6 and 10 of 1 to 10": star(func(ranks int, rank model.Rank) bool { return ranks%4 != 2 || rank != 5 }),
		"cannot tell": func(model.Call, bool) (*program.Program, error) { return nil, errors.ErrUnsupported },
		`"ranks":2,"root":1,"count":1,`: func(call model.Call, inPlace bool) (*program.Program, error) {
			call.Root = 0
			return right(call, inPlace)
		},
	} {
		r := &recorder{TB: t}
		tiletest.TestAlgorithm(r, model.Broadcast, algorithm, tiletest.MaxMembers(10), tiletest.Buffer(0), tiletest.InPlace())
		if got := strings.Join(r.failures, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
