package catalogue

import (
	"errors"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

func meshSweeps() []sweep.Sweep {
	return append([]sweep.Sweep{
		MeshLaws().Sampled("random meshes of up to 3 levels", 1000, MeshPairs()),
		TensorLaws().Sampled("random tensors up to 256 elements", 500, TensorCases(256)),
	}, warpSweeps()...)
}

// MeshPair is a mesh, and another to enter inside it or to compare with it.
type MeshPair struct {
	Outer gen.Mesh `json:"outer"`
	Inner gen.Mesh `json:"inner"`
}

// Validate refuses meshes that have no levels, or that do not give tiles when they are whole.
func (c MeshPair) Validate() error {
	for _, m := range []gen.Mesh{c.Outer, c.Inner} {
		if len(m.Levels) == 0 {
			return errors.New("a mesh has no levels")
		}
		whole, err := mesh.New(m.Levels...)
		if err == nil {
			_, err = whole.Tile()
		}
		if err == nil {
			_, err = m.Build()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// MeshPairs draws them.
func MeshPairs() *rapid.Generator[MeshPair] {
	meshes := gen.Meshes()
	return rapid.Custom(func(t *rapid.T) MeshPair { return MeshPair{meshes.Draw(t, "outer"), meshes.Draw(t, "inner")} })
}

// MeshLaws is the mesh/ laws that concern levels.
func MeshLaws() sweep.Property[MeshPair] {
	return sweep.Property[MeshPair]{
		Laws: []spec.Law{
			spec.MeshCut, spec.MeshSlice, spec.MeshMerge, spec.MeshScope, spec.MeshContainment, spec.MeshPlantedFault,
		},
		Check: checkMeshPair,
		Smaller: func(c MeshPair) iter.Seq[MeshPair] {
			smaller := slices.Collect(mapped(c.Outer.Smaller(), func(m gen.Mesh) MeshPair { return MeshPair{m, c.Inner} }))
			return slices.Values(slices.AppendSeq(smaller,
				mapped(c.Inner.Smaller(), func(m gen.Mesh) MeshPair { return MeshPair{c.Outer, m} })))
		},
	}
}

func checkMeshPair(c MeshPair) spec.Findings {
	outer, outerErr := c.Outer.Build()
	inner, innerErr := c.Inner.Build()
	if err := errors.Join(outerErr, innerErr); err != nil {
		return spec.Found(spec.MeshSlice, "refused", "a lawful slice is refused: %v", err)
	}
	merged, refusal := mesh.Merge(outer, inner)
	return slices.Concat(
		checkMeshCut(c.Outer.Levels),
		geometry.MeshSlice(c.Outer.Levels, c.Outer.Ranges, outer.Levels()),
		geometry.MeshMerge(outer.Levels(), inner.Levels(), merged.Levels(), refusal),
		geometry.MeshScope(outer.Levels(), inner.Levels(), outer.Covers(inner)),
		checkContainment(outer, inner),
		checkDroppedStart(outer, inner, merged),
	)
}

// checkMeshCut writes levels out as one arrangement, and cuts it again.
func checkMeshCut(levels []mesh.Level) spec.Findings {
	var arrangement []mesh.Axis
	unit, cuttable := 1, true
	for _, level := range slices.Backward(levels) {
		positions := 1
		for _, axis := range slices.Backward(level.Axes) {
			positions, axis.Stride = positions*axis.Extent, axis.Stride*unit
			arrangement, cuttable = slices.Insert(arrangement, 0, axis), cuttable && axis.Extent > 1
		}
		unit, cuttable = unit*level.Size, cuttable && positions == level.Size
	}
	switch cut, err := mesh.Cut(levels, arrangement); {
	case err == nil:
		return geometry.MeshCut(arrangement, cut.Levels())
	case cuttable:
		return spec.Found(spec.MeshCut, "refused", "%v is whole levels, but is refused: %v", levels, err)
	}
	return nil
}

// checkContainment holds the rule that reads only strides to the one that lists positions.
func checkContainment(outer, inner mesh.Mesh) spec.Findings {
	findings, refusal := geometry.MeshContainment(outer.Levels(), inner.Levels()), mesh.CheckContainment(outer, inner)
	switch verdict := findings.Verdict(); {
	case verdict == spec.Violated && refusal != nil:
		return nil
	case verdict == spec.Holds && refusal != nil:
		return spec.Found(spec.MeshContainment, "refused", "%v lies within %v, but is refused: %v", inner, outer, refusal)
	}
	return findings
}

func checkDroppedStart(outer, inner, right mesh.Mesh) spec.Findings {
	faulty, refusal := gen.MergeDroppingStarts(outer, inner)
	if faulty.String() != right.String() &&
		len(geometry.MeshMerge(outer.Levels(), inner.Levels(), faulty.Levels(), refusal)) == 0 {
		return spec.Found(spec.MeshPlantedFault, "missed", "%v passes in place of %v", faulty, right)
	}
	return nil
}
