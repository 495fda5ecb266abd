package linearizability_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/linearizability"
	"github.com/tilecheck/tilecheck/model"
)

func TestWhichOperationIsBlamed(t *testing.T) {
	const never = ", which is legal at no point of the history"
	for name, c := range map[string]struct {
		trace model.Trace
		want  string
	}{
		"of two that begin together, the first is named": {
			tracetest.Of(model.Reduce, 3, 1, "0 start =1 @1..1; 0 finish =3 @2..3; 1 start =1 @5..6; 2 start =1 @5..7"),
			"linear/round too-early: round 0: rank 0 finishes round 0 with 3 at 2..3, " +
				"before rank 1 starts round 0 with 1 at 5..6, but that must come first"},
		"one that ends as another begins is not too early": {
			tracetest.Of(model.AllReduce, 2, 1, "0 start =1 @1..1; 0 finish =2 @2..5; 1 start =1 @5..6; 1 finish =9 @7..8"),
			"linear/round illegal: round 0: rank 1 finishes round 0 with 9" + never},
		"a round of finishes alone": {
			tracetest.Of(model.AllReduce, 3, 1, "0 finish =3; 1 finish =3; 2 finish =3"),
			"linear/round illegal: round 0: rank 0 finishes round 0 with 3" + never},
		"of two receives that are too early together, that of the first send is named": {
			onLink("0 send 1 =1 @5..9; 0 send 1 =2 @5..9; 1 receive 0 =1 @1..5; 1 receive 0 =2 @1..5; " +
				"0 send 1 =3 @1..2; 1 receive 0 =3 @7..8"),
			"linear/link too-early: link 0→1: rank 1 receives 1 from rank 0 in round 0 at 1..5, " +
				"before rank 1 receives 3 from rank 0 in round 0 at 7..8, but that was sent first " +
				`(if links may reorder, put "links": "unordered" in the header)`},
	} {
		if findings, _ := linearizability.Check(t.Context(), c.trace); summary(findings) != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", name, summary(findings), c.want)
		}
	}
}
