package mscclfile_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// realMSCCL reads a published schedule. They are other people's, and so are not in the repository.
func realMSCCL(t *testing.T, name string) string {
	folder := testkit.Path("..", "shared", "vectors", "msccl")
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		t.Skip("the published MSCCL files are not here")
	}
	return string(testkit.Must(os.ReadFile(folder + "/" + name + ".xml")))
}

func TestPublishedMSCCLFiles(t *testing.T) {
	for _, file := range []struct {
		name                   string
		steps, messages, queue int
		breaks                 spec.Law
	}{
		{"gen-allreduce_a100_pcie_hierarchical_4_1", 112, 16, 2, spec.DataResult},
		{"gen-allreduce_1step_3_1", 39, 6, 1, spec.DataAgreement},
		{"rccl-allreduce-1step-4n-ll-1pass", 232, 24, 1, spec.DataAgreement},
		{"gen-allreduce_a100_ring_4_1_1", 28, 24, 2, ""},
		{"gen-allreduce_recursive_doubling_halving_4_1", 32, 16, 1, ""},
		{"gen-hierarchical_allreduce_2_3_1", 96, 60, 1, ""},
		{"azure-ar_tree_12_LL", 192, 144, 1, ""},
		{"gen-allgather_ring_4_1_1", 16, 12, 2, ""},
		{"azure-ag_hier_4_LL", 96, 48, 1, ""},
		{"gen-alltoall_a100_two_step_2_2", 36, 12, 1, ""},
		{"rccl-alltoall-8n-0-9kb", 120, 56, 1, ""},
		{"gen-reducescatter_allpairs_3", 33, 6, 1, ""},
	} {
		t.Run(file.name, func(t *testing.T) {
			text := realMSCCL(t, file.name)
			report := checkMSCCL(t, text)[0]
			mscclFinds(t, report, file.breaks)
			for _, finding := range report.Findings {
				if finding.Law != file.breaks {
					t.Errorf("%s: %v", finding.Law, finding)
				}
			}
			steps, messages := 0, 0
			for _, step := range testkit.Must(readMSCCL(text))[0].Steps {
				steps++
				if step.Kind.Sends() {
					messages++
				}
			}
			// Five of the files would finish even as a rendezvous, which MSCCL's connections never are.
			queue := max(1, *report.LeastBuffer)
			if got := [3]int{steps, messages, queue}; got != [3]int{file.steps, file.messages, file.queue} {
				t.Errorf("steps, messages and queue are %v", got)
			}
		})
	}
}

func TestMSCCLFaultsOneAttributeAway(t *testing.T) {
	const pairs, ring, alltoall = "gen-reducescatter_allpairs_3", "gen-allreduce_a100_ring_4_1_1", "rccl-alltoall-8n-0-9kb"
	for _, fault := range []struct {
		file     string
		tb, step int
		from, to string
		law      spec.Law
		says     []string
	}{
		{pairs, 1, 2, `depid="2" deps="1"`, `depid="-1" deps="-1"`, spec.ProgramRace,
			[]string{"rank 0", "scratch 4", "tb 1 step 3", "tb 2 step 1"}},
		{pairs, 0, 2, `srcoff="3"`, `srcoff="0"`, spec.DataResult, []string{"rank 0, output 0", "r0[0] + r1[0] + r1[0]"}},
		{pairs, 1, 0, `cnt="3"`, `cnt="2"`, spec.ProgramSizes, []string{"rank 1 tb 1 step 1", "3"}},
		{pairs, 2, 1, `hasdep="1"`, `hasdep="0"`, spec.ProgramDeadlock, []string{"tb 0 step 0", "publish"}},
		{pairs, 2, 1, `dstoff="3"`, `dstoff="4"`, spec.ProgramBounds, []string{"rank 0 tb 2 step 1", "scratch"}},
		{ring, 0, 4, `type="rcs"`, `type="r"`, spec.ProgramDeadlock, []string{"rank 1 tb 0 step 6"}},
		{ring, 0, 3, `type="rrcs"`, `type="rrs"`, spec.DataResult, []string{"rank 0, output 1: has r0[1];"}},
		{alltoall, 0, 0, `srcoff="0"`, `srcoff="1"`, spec.DataResult, []string{"rank 0, output 0: has r0[1]"}},
	} {
		t.Run(fault.to, func(t *testing.T) {
			text := realMSCCL(t, fault.file)
			at := regexp.MustCompile(fmt.Sprintf(`(?s)^.*?<gpu id="0".*?<tb id="%d".*?<step s="%d"[^>]*?(%s)`,
				fault.tb, fault.step, fault.from)).FindStringSubmatchIndex(text)
			report := checkMSCCL(t, text[:at[2]]+fault.to+text[at[3]:])[0]
			mscclFinds(t, report, fault.law, fault.says...)
		})
	}
}
