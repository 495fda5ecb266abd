package catalogue

import (
	"errors"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

// TensorCase is a tensor, a window of it, and a permutation of its innermost modes.
type TensorCase struct {
	Tensor layout.Layout `json:"tensor"`
	Spans  []mesh.Span   `json:"spans"`
	Perm   []int         `json:"perm"`
}

// Validate refuses a window outside the tensor, and what is no permutation.
func (c TensorCase) Validate() error {
	if _, _, err := mesh.Window(c.Tensor, c.Spans...); err != nil && !errors.Is(err, mesh.ErrNoLayout) {
		return err
	}
	_, err := mesh.Transpose(c.Tensor.Shape().Flat(), c.Perm)
	return err
}

// TensorCases draws them.
func TensorCases(maxSize int) *rapid.Generator[TensorCase] {
	tensors := gen.Layouts(maxSize)
	return rapid.Custom(func(t *rapid.T) TensorCase {
		tensor := tensors.Draw(t, "tensor")
		axes := make([]int, len(tensor.Modes()))
		for i := range axes {
			axes[i] = i
		}
		return TensorCase{tensor, gen.Spans(tensor).Draw(t, "spans"), rapid.Permutation(axes).Draw(t, "perm")}
	})
}

// TensorLaws is mesh/window and mesh/transpose.
func TensorLaws() sweep.Property[TensorCase] {
	return sweep.Property[TensorCase]{
		Laws:  []spec.Law{spec.MeshWindow, spec.MeshTranspose},
		Check: func(c TensorCase) spec.Findings { return append(checkWindow(c), checkTranspose(c)...) },
	}
}

func checkWindow(c TensorCase) spec.Findings {
	switch offset, window, err := mesh.Window(c.Tensor, c.Spans...); {
	case err == nil:
		return geometry.MeshWindow(c.Tensor, c.Spans, offset, window)
	case errors.Is(err, mesh.ErrNoLayout):
		return nil
	default:
		return spec.Found(spec.MeshWindow, "refused", "%v is inside %v, but is refused: %v", c.Spans, c.Tensor, err)
	}
}

func checkTranspose(c TensorCase) spec.Findings {
	shape := c.Tensor.Shape().Flat()
	view, err := mesh.Transpose(shape, c.Perm)
	if err != nil {
		return spec.Found(spec.MeshTranspose, "refused", "permuting %v by %v is refused: %v", shape, c.Perm, err)
	}
	return geometry.MeshTranspose(shape, c.Perm, view)
}
