// Package bounds says which promise of depth or fan-out each built-in tiling makes. It stands apart from the
// checkers, which must not know the tilings that they check.
package bounds

import (
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// Check holds a fault-free tree to what a built-in tiling promises. Other tilings promise nothing.
func Check(cut model.Tiling, sizes []int, got proof.Extent) spec.Findings {
	switch cut := cut.(type) {
	case tiling.Block:
		return proof.BlockDepth(sizes, got)
	case tiling.Bisection:
		return proof.BisectionDepth(sizes, got)
	case tiling.Fanout:
		return proof.FanOut(sizes, int(cut), got)
	}
	return nil
}

// Laws lists the laws that [Check] decides for a tiling.
func Laws(cut model.Tiling) []spec.Law {
	switch cut.(type) {
	case tiling.Block, tiling.Bisection:
		return []spec.Law{spec.TilingDepth}
	case tiling.Fanout:
		return []spec.Law{spec.TilingFanOut}
	}
	return nil
}
