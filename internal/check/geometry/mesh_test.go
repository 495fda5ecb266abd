package geometry

import (
	"errors"
	"strconv"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

func levelsOf(text string) []mesh.Level { return testkit.Must(mesh.Parse(text)).Levels() }

func TestMeshCutAndSlice(t *testing.T) {
	expectOutcomes(t, `all=8(2,4) a=2,b=4(2,2,2) => ok
		all=8(2,4):(1,2) a=2,b=4 => mesh/cut device: point 1 of [a 2:1 b 4:1] is device 1, but should be device 2
		all=8 a=2,b=4[1] => mesh/cut count: [a 1:1@1 b 4:1] has 4 devices, but should have 8
		all=1048577 a=2 => mesh/cut too-large?: ...
		all=2 a=1048577 => mesh/cut too-large?: ...`, func(fields []string) spec.Findings {
		return MeshCut(levelsOf(fields[0])[0].Axes, levelsOf(fields[1]))
	})
	expectOutcomes(t, `a=3,b=4,c=2 a=3,b=4,c=2[1,1:3] => ok
		a=3,b=4,c=2 all=24[10:14] => ok
		a=3,b=4,c=2 a=3,b=4,c=2[0,1:3] => mesh/slice device: ...is device 2, but should be device 10
		a=1048577 a=2 => mesh/slice too-large?: ...`, func(fields []string) spec.Findings {
		return MeshSlice(levelsOf(fields[0]), [][2]int{{1, 2}, {1, 3}}, levelsOf(fields[1]))
	})
}

func TestMeshMerge(t *testing.T) {
	expectOutcomes(t, `a=2[1] b=4[2] a=2,b=4[1,2] => ok
		b=4[2] a=2,b=4 a=2,b=4 => ok
		a=2,b=4[1,2] b=4[3] a=2,b=4[1,3] => ok
		a=2,b=4 a=2 - => ok
		a=2 b=4(5) - => ok
		a=2 b=4[2] a=2,b=4[:,0] => mesh/merge start: entering [b 1:1@2] inside [a 2:1] moves the start of b from 2 to 0
		a=2 b=4(w=4) a=2,b=4 => mesh/merge arrangement: ...changes the size or the axes of b
		a=2 b=4 a=2/b=5(4) => mesh/merge arrangement: ...
		a=2 b=4 b=4,a=2 => mesh/merge levels: ...gives the levels [b a], not [a b]
		a=2,b=4 a=2 a=2 => mesh/merge accepted: entering [a 2:1] inside [a 2:1 b 4:1] must be refused, but gives [a 2:1]
		a=2 b=4(2,2) - => mesh/merge refused: ...is lawful, but is refused: no`, func(fields []string) spec.Findings {
		if fields[2] == "-" {
			return MeshMerge(levelsOf(fields[0]), levelsOf(fields[1]), nil, errors.New("no"))
		}
		return MeshMerge(levelsOf(fields[0]), levelsOf(fields[1]), levelsOf(fields[2]), nil)
	})
}

func TestMeshScopeAndContainment(t *testing.T) {
	expectOutcomes(t, `a=2,b=4 b=4(2,2):(1,2) yes => ok
		b=4(2,2):(1,2) b=4 no => mesh/scope uncovered: [b (2,2):(1,2)] is said not to cover [b 4:1], whose positions it has
		b=4 b=4[1] yes => mesh/scope covered: [b 4:1] is said to cover [b 1:1@1], whose positions differ
		a=2,b=4[1] a=2,b=4 yes => mesh/scope covered: ...
		b=4 a=4 yes => mesh/scope covered: ...
		b=4 b=5(4) yes => mesh/scope covered: ...
		b=4 b=4[1] no => ok
		b=10(2,2,2):(2,3,4) b=10(4,2):(2,3) no => ok
		b=4(2,2):(0,1) b=4(2,2):(1,0) no => ok
		b=1048577 b=1048577[0] no => mesh/scope too-large?: ...
		b=1048577[0] b=1048577 no => mesh/scope too-large?: ...`, func(fields []string) spec.Findings {
		return MeshScope(levelsOf(fields[0]), levelsOf(fields[1]), fields[2] == "yes")
	})
	expectOutcomes(t, `a=2,b=8[:,2:6] b=8(4,2)[1:3] => ok
		b=8[1] b=8[2] => ok
		a=2,b=8[:,2:6] b=8[3:7] => mesh/containment outside: b 4:1@3 holds position 6, which the enclosing b 4:1@2 does not
		a=2,b=8 b=8(4,2)[1:3,0] => mesh/containment gap: b (2,1):(2,1)@2 has gaps
		a=2,b=8(2,4,2)[:,:,0] b=8[0] => mesh/containment gap: ...
		a=2,b=1048577 b=2 => mesh/containment too-large?: ...`, func(fields []string) spec.Findings {
		return MeshContainment(levelsOf(fields[0]), levelsOf(fields[1]))
	})
}

func TestMeshWindowAndTranspose(t *testing.T) {
	spans := []mesh.Span{{Start: 16, Size: 8, Step: 1}, {Start: 1, Size: 3, Step: 2}}
	expectOutcomes(t, `((4,8),6):((256,16),1) 513 ((4,2),3):((32,16),2) => ok
		((4,8),6):((256,16),1) 65 (8,3):(16,2) => mesh/window offset: the window (8,3):(16,2) of ((4,8),6):((256,16),1) starts at offset 513, not 65
		(24,6) 40 (8,3):(1,24) => mesh/window element: on axis 1, element 1 of the window (8,3):(1,24) is not element 3 of (24,6):(1,24)
		(24,5) 40 (8,3):(1,48) => mesh/window element: on axis 1, element 2 ...
		(24,6) 40 (8,2):(1,48) => mesh/window size: axis 1 of the window (8,2):(1,48) has 2 elements, not 3
		(24,6) 40 24 => mesh/window axes: ...differ in their number of axes
		24 40 (8,3) => mesh/window axes: ...
		(1048577,6) 0 (8,3) => mesh/window too-large?: ...
		(24,6) 0 (1048577,3) => mesh/window too-large?: ...`, func(fields []string) spec.Findings {
		return MeshWindow(layoutOf(fields[0]), spans, numbersOf(fields[1])[0], layoutOf(fields[2]))
	})
	expectOutcomes(t, `2,3,4 2,0,1 (4,2,3):(1,12,4) => ok
		4,6 1,0 (6,4):(4,1) => mesh/transpose element: (6,4):(4,1) finds the element [0 1] at offset 4, but it is stored at 1
		4,6 1,0 (4,6):(6,1) => mesh/transpose shape: (4,6):(6,1) does not have the shape [4 6] permuted by [1 0]
		1048577 0 1048577 => mesh/transpose too-large?: ...`, func(fields []string) spec.Findings {
		return MeshTranspose(numbersOf(fields[0]), numbersOf(fields[1]), layoutOf(fields[2]))
	})
}

func TestWarpCheckers(t *testing.T) {
	maskOf := func(text string) mesh.Mask { return mesh.Mask(testkit.Must(strconv.ParseUint(text, 16, 32))) }
	expectOutcomes(t, `ff00 4 f000 f00 => ok
		ffffffff 32 ffffffff => ok
		ffff 16 ffff => ok
		ff 16 => ok
		ff 8 => warp/partition refused: cutting 8 lanes into tiles of 8 is lawful, but is refused: no
		f 2 3 c => warp/partition accepted: cutting 4 lanes into tiles of 2 must be refused
		ff 4 f f0 f0 => warp/partition count: 8 lanes make 2 tiles of 4, not 3
		ff00 4 f f0 => warp/partition lanes: no tile is exactly lanes 8 to 11`, func(fields []string) spec.Findings {
		var tiles []mesh.Mask
		refusal := errors.New("no")
		for _, field := range fields[2:] {
			tiles, refusal = append(tiles, maskOf(field)), nil
		}
		return WarpPartition(maskOf(fields[0]), numbersOf(fields[1])[0], tiles, refusal)
	})
	expectOutcomes(t, `xor 3 7,6,5,4 => ok
		xor 0 4,5,6,7 => ok
		up 1 4,4,5,6 => ok
		down 2 6,7,6,7 => ok
		xor 4 - => ok
		up -1 - => ok
		left 1 - => ok
		up 1 3,4,5,6 => warp/shuffle source: in up by 1 at width 4, lane 4 reads lane 3, not lane 4
		xor 4 0,1,2,3 => warp/shuffle accepted: xor by 4 at width 4 must be refused
		up 3 - => warp/shuffle refused: ...`, func(fields []string) spec.Findings {
		return WarpShuffle(0xf0, mesh.Shuffle(fields[0]), numbersOf(fields[1])[0], func(lane mesh.Lane) (mesh.Lane, error) {
			if fields[2] == "-" {
				return 0, errors.New("no")
			}
			return mesh.Lane(numbersOf(fields[2])[lane-4]), nil
		})
	})
	expectOutcomes(t, `d => ok
		fd => warp/ballot bits: of the votes 0xfdf, the tile 0xf0 gets 0xfd, not 0xd`, func(fields []string) spec.Findings {
		return WarpBallot(0xf0, 0xfdf, uint32(maskOf(fields[0])))
	})
}
