package catalogue

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/jobs"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// jobOf judges the text of one log.
func jobOf(lines ...string) func(*testing.T) spec.Findings {
	return func(t *testing.T) spec.Findings {
		file := files.Streaming("planted", strings.NewReader(strings.Join(lines, "\n")+"\n"))
		subjects := testkit.Must(formats.Read(t.Context(), file, files.Header{}))
		return findingsIn(testkit.Must(jobs.Check(t.Context(), subjects[0].Noun.(*job.Job), spec.Filter{}, spec.Result{})))
	}
}

func init() {
	const header = `{"format": "tilecheck-job/1", "ranks": 2}`
	plant(jobOf(header, `{"rank": 0, "op": "barrier"}`, `{"rank": 1, "op": "broadcast"}`), spec.JobSameCall)
	plant(jobOf(header, `{"rank": 0, "op": "barrier"}`, `{"rank": 1, "end": true}`), spec.JobFinishes)
	plant(jobOf(header, `{"rank": 0, "op": "barrier", "state": "finished"}`), spec.JobComplete)
	plant(jobOf(
		"a:1:1 [0] NCCL INFO Channel 00/01 : 0 0",
		"a:1:1 [0] NCCL INFO Trees [0] -1/-1/-1->0->-1",
		"a:1:1 [0] NCCL INFO comm 0x1 rank 0 nranks 2 cudaDev 0 busId 1 - Init COMPLETE",
		"a:2:2 [1] NCCL INFO Trees [0] -1/-1/-1->1->0",
		"a:2:2 [1] NCCL INFO comm 0x1 rank 1 nranks 2 cudaDev 1 busId 2 - Init COMPLETE",
	), spec.JobRing, spec.JobTree)
}
