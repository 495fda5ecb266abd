package reports_test

import (
	"log"
	"os"

	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func ExampleReport_Write() {
	findings := spec.Found(spec.CastExactlyOnce, "never", "rank 3 never receives")
	results := findings.Results([]spec.Law{spec.CastIngress, spec.CastExactlyOnce},
		spec.Result{Subject: "my router", Evidence: spec.Observed, Cases: 1})
	if err := reports.New("check", 1, results).Write(os.Stdout, reports.Style{Format: reports.Text}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// my router
	//   holds        cast/ingress                     observed    1 case
	//   violated     cast/exactly-once                observed    1 case
	//       - rank 3 never receives
	//
	// VIOLATED: 1 violated, 1 holds
}
