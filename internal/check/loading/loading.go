// Package loading decides whether a runtime loads a file of MSCCL XML.
package loading

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/spec"
)

// Subject is a file and the runtime that must load it.
type Subject struct {
	File    *msccl.File
	Runtime *msccl.Runtime
}

// Checks is every check of loading.
var Checks = check.Set[Subject]{check.Of(spec.ProgramLoads, checkLoads)}

func checkLoads(s Subject) (findings spec.Findings) {
	for _, obstacle := range s.File.Obstacles[s.Runtime] {
		findings.Add(spec.Finding{
			Law: spec.ProgramLoads, Kind: "not-loaded",
			Message: fmt.Sprintf("%v cannot load line %d: %s", s.Runtime, obstacle.Line, obstacle.Why),
		})
	}
	return findings
}
