// Command warp sums a padded 5x7 matrix over a cta x thread mesh with one CTA down, by a butterfly
// within each warp and a tile tree across them, and checks the program for all inputs.
//
//	go run ./examples/warp              # holds
//	go run ./examples/warp -leak 4,7    # lets one element of padding into the sum
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// kernel gives each live thread one stored element. In 2x16 tiles the matrix takes up three tiles of
// 32 elements, which is one for each CTA that is live.
type kernel struct {
	matrix  layout.Padded
	devices mesh.Mesh
	down    model.RankSet
	live    []model.Rank // live[i] holds the element at offset i
	leak    int          // the offset of padding that is not masked, or -1
}

func newKernel(downCTA int) (k kernel, err error) {
	k.leak = -1
	k.matrix, err = layout.NewPadded(layout.Shape2D{Rows: 5, Cols: 7}, layout.Shape2D{Rows: 2, Cols: 16})
	if err != nil {
		return k, err
	}
	k.devices, err = mesh.Parse("cta=4,thread=32")
	if err != nil {
		return k, err
	}
	lost, err := k.tile(mesh.At(downCTA))
	if err != nil {
		return k, err
	}
	all, err := k.tile()
	k.down = model.Ranks(slices.Collect(lost.All())...)
	k.live = slices.DeleteFunc(slices.Collect(all.All()), k.down.Contains)
	return k, err
}

func (k kernel) tile(keys ...mesh.Key) (model.Tile, error) {
	slice, err := k.devices.Slice(keys...)
	if err != nil {
		return model.Tile{}, err
	}
	return slice.Tile()
}

// promise is what the kernel claims to do, and a name for each thread's input.
func (k kernel) promise() (model.Call, map[model.Element]string, error) {
	members, err := model.List(k.live...)
	call := model.Call{Op: model.AllReduce, Members: members, Count: 1}
	labels := map[model.Element]string{}
	for offset, rank := range k.live {
		row, col, _ := k.matrix.Coordinate(offset)
		labels[model.Element{Rank: rank}] = fmt.Sprintf("row %d, column %d", row, col)
		if k.matrix.IsPadding(offset) {
			call.Padding = append(call.Padding, model.Element{Rank: rank})
		}
	}
	return call, labels, err
}

func (k kernel) program() (*program.Program, error) {
	call, labels, err := k.promise()
	if err != nil {
		return nil, err
	}
	b := program.NewBuilder("padded sum", call)
	for offset, rank := range k.live {
		thread, sum, lane := b.Thread(rank), program.Output.At(0), mesh.Lane(rank%mesh.WarpSize)
		if k.matrix.IsPadding(offset) && offset != k.leak {
			thread.Clear(sum, 1)
		} else {
			thread.Copy(sum, program.Input.At(0), 1)
		}
		mesh.LaneCode{
			Thread: thread, Lane: lane, LaneZero: rank - model.Rank(lane), Value: sum, Spare: program.Scratch.At(0),
		}.Butterfly()
		if err := k.acrossWarps(thread, rank, lane, sum); err != nil {
			return nil, err
		}
	}
	p, err := b.Build()
	if err == nil {
		p.Labels = labels
	}
	return p, err
}

// acrossWarps goes up and back down a tree over the same lane of every CTA, routed round the one that is down.
func (k kernel) acrossWarps(thread *program.ThreadBuilder, rank model.Rank, lane mesh.Lane, sum program.Slot) error {
	peers, err := k.tile(mesh.Key{}, mesh.At(int(lane)))
	if err != nil {
		return err
	}
	plan := tiling.Plan{Tile: peers, Tiling: tiling.Bisection{}}
	for peer := range peers.All() {
		if k.down.Contains(peer) {
			plan.Down.Add(peer)
		}
	}
	tree, err := plan.Schedule()
	if err != nil {
		return err
	}
	for _, step := range slices.Backward(tree.Steps) {
		switch rank {
		case step.From:
			thread.ReceiveCombine(step.To, sum, sum, 1)
		case step.To:
			thread.Send(step.From, sum, 1)
		}
	}
	for _, step := range tree.Steps {
		switch rank {
		case step.From:
			thread.Send(step.To, sum, 1)
		case step.To:
			thread.Receive(step.From, sum, 1)
		}
	}
	return nil
}

// check prints a verdict for each law of the program, and reports whether they all hold.
func check(w io.Writer, downCTA int, leak string) (holds bool, err error) {
	k, err := newKernel(downCTA)
	if err != nil {
		return false, fmt.Errorf("-down: %w", err)
	}
	if leak != "" {
		var row, col int
		_, err = fmt.Sscanf(leak, "%d,%d", &row, &col)
		if err == nil {
			k.leak, err = k.matrix.Offset(row, col)
		}
		if err != nil || !k.matrix.IsPadding(k.leak) {
			return false, fmt.Errorf("-leak: %q is not the ROW,COL of padding in %v", leak, k.matrix.Shape())
		}
	}
	p, err := k.program()
	if err != nil {
		return false, err
	}
	report, err := invariants.Program(context.Background(), p, invariants.Assumptions{Operator: spec.Float, Buffer: new(0)})
	if err != nil {
		return false, err
	}
	fmt.Fprintf(w, "a %v matrix, stored as %v, over %v with ranks %v down\n",
		k.matrix.Matrix(), k.matrix.Shape(), k.devices, k.down)
	for _, result := range report.Findings.Results(programs.Laws(p, spec.Float), spec.Result{}) {
		fmt.Fprintf(w, "%-9s %s\n", result.Verdict, result.Law)
		for _, finding := range result.Findings {
			fmt.Fprintln(w, "   ", finding)
		}
	}
	return len(report.Findings) == 0, nil
}

func main() {
	down := flag.Int("down", 1, "the `CTA` that is down, from 0 to 3")
	leak := flag.String("leak", "", "let the padding at `ROW,COL` into the sum")
	flag.Parse()
	switch holds, err := check(os.Stdout, *down, *leak); {
	case err != nil:
		fmt.Fprintln(os.Stderr, "warp:", err)
		os.Exit(2)
	case !holds:
		os.Exit(1)
	}
}
