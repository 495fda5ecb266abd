package mesh

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

func tilesOf(width int) []WarpTile { return testkit.Must(WarpTile{}.Partition(width)) }

// sums is a program's values as text, in which + is concatenation.
type sums struct{}

func (sums) Input(e model.Element) string      { return fmt.Sprint(" ", e.Rank) }
func (sums) Undefined() string                 { return " ?" }
func (sums) Identity() string                  { return "" }
func (sums) Combine(left, right string) string { return left + right }

// outputs runs a program in which every send is a rendezvous, and returns each rank's output.
func outputs(t *testing.T, p *program.Program) map[Lane]string {
	machine, next := testkit.Must(program.NewMachine(p, sums{})), make([]int, len(p.Ranks))
	pending := func(r model.Index) *program.Step {
		if steps := p.Ranks[r].Threads[0]; next[r] < len(steps) {
			return &steps[next[r]]
		}
		return nil
	}
	for moved := true; moved; {
		moved = false
		for r := range model.Index(len(p.Ranks)) {
			step := pending(r)
			if step == nil || step.Kind == program.Receive {
				continue
			}
			if step.Kind != program.Send {
				machine.Do(r, step, nil)
			} else if taker := pending(step.To); taker != nil && taker.Kind == program.Receive && taker.From == r {
				machine.Do(step.To, taker, machine.Do(r, step, nil))
				next[step.To]++
			} else {
				continue
			}
			next[r], moved = next[r]+1, true
		}
	}
	held := map[Lane]string{}
	for r, process := range p.Ranks {
		if pending(model.Index(r)) != nil {
			t.Fatalf("%s: rank %d is stuck", p.Name, process.Rank)
		}
		held[Lane(process.Rank)] = machine.Get(model.Index(r), program.Output.At(0))
	}
	return held
}

func shuffleProgram(tile WarpTile, shuffle Shuffle, operand int) (*program.Program, error) {
	b := program.NewBuilder("shuffle", model.Call{Op: model.AllReduce, Members: testkit.Must(tile.Tile(64)), Count: 1})
	for lane := range tile.Lanes() {
		code := LaneCode{Thread: b.Thread(64 + model.Rank(lane)), Tile: tile, Lane: lane, LaneZero: 64,
			Value: program.Input.At(0), Spare: program.Output.At(0)}
		if err := code.Shuffle(shuffle, operand); err != nil {
			return nil, err
		}
	}
	return b.Build()
}

type warpVector struct {
	Op             string
	Width, Operand int
	SourceLane     []Lane `json:"source_lane"`
	Input, Result  []int
}

func (v warpVector) checkShuffle(t *testing.T, tile WarpTile) {
	held := outputs(t, testkit.Must(shuffleProgram(tile, Shuffle(v.Op), v.Operand)))
	for lane := range tile.Lanes() {
		source := testkit.Must(tile.Source(Shuffle(v.Op), v.Operand, lane))
		if source != v.SourceLane[lane] || held[64+lane] != fmt.Sprint(" ", 64+source) {
			t.Fatalf("%s by %d in %v: lane %d reads lane %d, and holds%s", v.Op, v.Operand, tile, lane, source, held[64+lane])
		}
	}
}

func TestWarpMatchesTheVectors(t *testing.T) {
	for _, v := range testkit.Vectors[warpVector](t, "warp/shuffles.jsonl") {
		for _, tile := range tilesOf(v.Width) {
			if v.SourceLane != nil {
				v.checkShuffle(t, tile)
				continue
			}
			p := testkit.Must(tile.Butterfly(0))
			if v.Op != "reduce_sum" {
				p = testkit.Must(tile.Scan(v.Op == "inclusive_sum", 0))
			}
			for lane, held := range outputs(t, p) {
				sum := 0
				for _, from := range strings.Fields(held) {
					sum += v.Input[testkit.Must(strconv.Atoi(from))]
				}
				if sum != v.Result[lane] {
					t.Fatalf("%s in %v: lane %d holds%s, which is %d, not %d", v.Op, tile, lane, held, sum, v.Result[lane])
				}
			}
		}
	}
}

func TestOrderAndInactiveLanes(t *testing.T) {
	tile := tilesOf(4)[1]
	for want, p := range map[string]*program.Program{
		"allreduce 4 map[4: 4 5 6 7 5: 5 4 7 6 6: 6 7 4 5 7: 7 6 5 4]": testkit.Must(tile.Butterfly(1)),
		"allreduce 3 map[4: 4 5 6 ? 5: 5 4 ? 6: 6 ? 4 5 7: ?]":         testkit.Must(tile.Butterfly(1 << 7)),
		"scan 4 map[4: 4 5: 4 5 6: 4 5 6 7: 4 5 6 7]":                  testkit.Must(tile.Scan(Guarded, 0)),
		"scan 3 map[4: 4 5: ? 6: 4 ? 6 7: ? 6 7]":                      testkit.Must(tile.Scan(Guarded, 1<<5)),
	} {
		got := fmt.Sprint(p.Calls[0].Op, " ", p.Calls[0].Members.Len(), outputs(t, p))
		if got != want || p.Labels[model.Element{Rank: 6}] != "lane 6" || p.Calls[0].Count != 1 {
			t.Errorf("%s; want %s", got, want)
		}
	}
	if _, err := tile.Butterfly(0xf0); fmt.Sprint(err) != "none of lanes 4 to 7 is active" {
		t.Error(err)
	}
}

func TestPartitionsAndBallots(t *testing.T) {
	half := tilesOf(16)[1]
	quarters := testkit.Must(half.Partition(8))
	last := quarters[1]
	got := fmt.Sprintf("%v %#x %#x %d %v", quarters, last.Mask(), quarters[0].Ballot(0xff35ffff), last.First(),
		testkit.Must(last.Tile(64)))
	if got != "[lanes 16 to 23 lanes 24 to 31] 0xff000000 0x35 24 8+88" || !slices.Equal(testkit.Must(half.Partition(16)), []WarpTile{half}) {
		t.Error(got)
	}
	for range half.Lanes() {
		break // the iterator must stop when told to
	}
	refusal := func(_ any, err error) string { return fmt.Sprint(err) }
	for want, got := range map[string]string{
		"the width 2 is not 4, 8, 16 or 32":                        refusal(half.Partition(2)),
		"the width 32 is above the tile's own, 16":                 refusal(half.Partition(32)),
		`"left" is not xor, up or down`:                            refusal(last.Source("left", 1, 24)),
		"the operand 8 is not from 0 to 7, as a width of 8 needs":  refusal(shuffleProgram(last, Xor, 8)),
		"the operand -1 is not from 0 to 7, as a width of 8 needs": refusal(last.Source(Up, -1, 24)),
		"lane 23 is not among lanes 24 to 31":                      refusal(last.Source(Up, 1, 23)),
	} {
		if got != want {
			t.Errorf("%s; want %s", got, want)
		}
	}
}
