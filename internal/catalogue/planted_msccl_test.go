package catalogue

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/loading"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/mscclfile"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	plant(func(t *testing.T) spec.Findings {
		source := testkit.Must(files.Load(testkit.Path("testdata", "cases", "msccl", "tabs.xml"), nil))
		file := testkit.Must(mscclfile.Read(source))[0].MSCCL.File
		return testkit.Must(loading.Checks.Run(t.Context(), loading.Subject{File: file, Runtime: msccl.RCCL})).Findings
	}, spec.ProgramLoads)
}
