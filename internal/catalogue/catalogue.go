// Package catalogue is what verify checks: each law of the built-in model, joined to its cases and its checker.
// The fuzz targets and tiletest use the same properties.
package catalogue

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/sweep"
)

// Sweeps returns every sweep that verify runs on the built-in model.
func Sweeps() []sweep.Sweep {
	return slices.Concat(
		tileSweeps(),
		castSweeps(),
		proofSweeps(),
		execSweeps(),
		deliverySweeps(),
		programSweeps(),
		exploreSweeps(),
		layoutSweeps(),
		meshSweeps(),
		claimSweeps(),
	)
}
