package catalogue

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/spec"
)

// DeliveryLaws holds the mesh of actors to the laws of delivery.
func DeliveryLaws() sweep.Property[CastRun] {
	laws := delivery.Laws(castlog.Header{})
	return sweep.Property[CastRun]{
		Laws: laws, Smaller: CastRun.Smaller, Describe: CastRun.String,
		Check: func(c CastRun) spec.Findings {
			log, err := c.Execute(context.Background())
			if err != nil {
				return spec.Findings{{Law: laws[0], Kind: "refused", Message: err.Error(), Breaks: laws[1:], Unsure: true}}
			}
			return delivery.Judge(context.Background(), log).Findings
		},
	}
}

func deliverySweeps() []sweep.Sweep {
	return []sweep.Sweep{DeliveryLaws().Sampled("random casts and crashes on up to 32 actors", 200, CastRuns(32))}
}
