package catalogue

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	for name, law := range map[string]spec.Law{
		"relay-cut-short":     spec.DeliveryComplete,
		"relay-delivers":      spec.DeliveryAddressed,
		"retry-wrong":         spec.DeliveryAtMostOnce,
		"relay-forgets":       spec.DeliveryEveryone,
		"slices-wrong":        spec.DeliveryOrder,
		"replies-early-flush": spec.DeliveryReplies,
		"before-its-cause":    spec.DeliveryCausal,
	} {
		plant(func(t *testing.T) spec.Findings {
			file := files.Named(testkit.Path("testdata", "cases", "casts", name+".jsonl"), nil)
			log := testkit.Must(castfile.Read(t.Context(), []*files.File{file}, files.Header{}))
			return delivery.Judge(t.Context(), log).Findings
		}, law)
	}
}
