package exec_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

func join(a, b string) string { return a + b }

func ExampleCollective_Interpret() {
	tile, _ := model.ParseTile("2x2")
	schedule, _ := tiling.Plan{Tile: tile, Tiling: tiling.Block{}}.Schedule()
	reduce := exec.Collective[string]{
		Op:      model.Reduce,
		Inputs:  map[model.Rank]string{0: "a", 1: "b", 2: "c", 3: "d"},
		Combine: func(a, b string) string { return a + b },
	}
	fmt.Println(reduce.Interpret(schedule))
	reduce.InRankOrder = true
	fmt.Println(reduce.Interpret(schedule))
	// Output:
	// [{0 acdb}] <nil>
	// [{0 abcd}] <nil>
}

type vector struct {
	Tile    model.Tile
	Down    model.RankSet
	Ingress model.Rank
	Steps   []model.Step
	Op      model.Op
	Inputs  [][2]any
	Result  json.RawMessage
}

func (v vector) call() (exec.Collective[string], model.Schedule) {
	c := exec.Collective[string]{Op: v.Op, Inputs: map[model.Rank]string{}, Combine: join}
	for _, pair := range v.Inputs {
		c.Inputs[model.Rank(pair[0].(float64))] = pair[1].(string)
	}
	group := model.Group{Members: v.Tile, Down: v.Down}
	return c, model.Schedule{Group: group, Entries: []model.Rank{v.Ingress}, Steps: v.Steps}
}

func (v vector) check(t *testing.T, result exec.Result[string], err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var pairs [][2]any
	for _, item := range result {
		pairs = append(pairs, [2]any{item.Rank, item.Value})
	}
	var got any = pairs
	if v.Op == model.Reduce {
		got = result[0].Value
	}
	if text := testkit.Must(json.Marshal(got)); string(text) != string(v.Result) {
		t.Fatalf("%s over %v gives %s, want %s", v.Op, v.Steps, text, v.Result)
	}
}

func TestInterpretReproducesTheVectors(t *testing.T) {
	for _, v := range testkit.Vectors[vector](t, "tile/collectives.jsonl") {
		c, schedule := v.call()
		for _, s := range []model.Schedule{schedule, schedule.Reverse()} {
			result, err := c.Interpret(s)
			v.check(t, result, err)
		}
	}
}
