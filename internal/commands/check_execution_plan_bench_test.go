//go:build unix

package commands

import (
	"encoding/json"
	"testing"
)

// BenchmarkRatioExecutionPlans reads and checks each published MSCCL++ plan. Its budget is five times the decoding of
// the JSON, plus 50 ms. The ratio is the largest share of its budget that a plan takes, and must stay below 1.
func BenchmarkRatioExecutionPlans(b *testing.B) {
	for b.Loop() {
		var worst, slowest float64
		for _, row := range publishedPlanRows(b) {
			text := publishedPlanFile(b, row[0])
			decoding := cpuOf(func() {
				if err := json.Unmarshal([]byte(text), new(any)); err != nil {
					b.Fatal(err)
				}
			})
			checking := cpuOf(func() { checkPlanText(b, text, ProgramOptions{}) })
			worst = max(worst, checking/(5*decoding+0.050))
			slowest = max(slowest, checking)
		}
		b.ReportMetric(worst, "ratio")
		b.ReportMetric(slowest*1e3, "ms-slowest")
	}
}
