package traces_test

import "testing"

func TestOvertakingOnADeclaredFIFOLink(t *testing.T) {
	const (
		sends     = "0 send 1 =5; 0 send 1 =6; "
		swapped   = "1 receive 0 =6; 1 receive 0 =5"
		overtakes = "rank 1 receives 6 from rank 0 in round 0 (line 3), which overtakes an earlier message on a " +
			"FIFO link: rank 0 sends 5 to rank 1 in round 0 (line 1)"
		blamed = "messages overtaken [1]: " + overtakes
	)
	traceCase{withMessages(sends + swapped), "", ""}.check(t)
	for _, c := range []traceCase{
		{withMessages(sends + swapped), "", blamed},
		{withMessages(sends + "1 receive 0 =6"), "cut", blamed},
		{withMessages(sends + "1 receive 0 =5"), "cut", ""},
		{withMessages(sends + "1 receive 0; 1 receive 0 =6"), "", ""},
		{withMessages(sends + "1 receive 0 =6"), "",
			"messages lost [0]: rank 0 sends 5 to rank 1 in round 0 (line 1), which is never received"},
		{withMessages("0 send 1 =5 @1..2; 0 send 1 =6 @2..3; " + swapped), "", blamed},
		{withMessages("0 send 1 =5 @1..3; 0 send 1 =6 @2..4; 1 receive 0 =6 @5..6; 1 receive 0 =5 @7..8"), "", ""},
		{withMessages(sends + "1 receive 0 =6 @5..7; 1 receive 0 =5 @6..8"), "",
			"messages overtaken []: " + overtakes + "; but some calls on that link overlap, and others have no times"},
	} {
		c.trace.FIFOLinks = true
		c.check(t)
	}
}
