package mpi

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestAShortReplyIsNoPass(t *testing.T) {
	m := testkit.Must(ParseCase(`{"call":"MPI_Bcast","count":1}`)).Memories()[0]
	for _, text := range []string{"", "1 2 3 4 5 6 7 8", "x"} {
		if _, err := parseSightings(text, m); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
