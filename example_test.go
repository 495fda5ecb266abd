package tilecheck_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tilecheck/tilecheck"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
)

func ExampleCheck() {
	report, err := tilecheck.Check(context.Background(), tilecheck.Options{Laws: []string{"cast/exactly-once"}},
		"examples/schedules/broken.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	for _, finding := range report.Results[0].Findings {
		fmt.Println(finding)
	}
	// Output:
	// violated
	// rank 4 never receives, which cuts off 2 ranks: 4 and 5
	// rank 3 receives twice: from 1 (step 3) and from 2 (step 4)
}

func ExampleReadSchedules() {
	members, _ := model.RowMajor(3)
	table := strings.NewReader("from;to\n0;1\n1;2\n")
	schedules, err := tilecheck.ReadSchedules("edges.csv", table, tilecheck.Options{Members: members})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(schedules[0].Steps, invariants.Cast(schedules[0], invariants.Ordered).Verdict())
	// Output: [0→1 1→2] holds
}
