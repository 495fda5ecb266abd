package library_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestEveryCaseComesBackFromItsJSON(t *testing.T) {
	for _, about := range []library.Description{aboutMPI, aboutTorch} {
		cases := library.Cases(about, 1, 1, 4)
		for i := 0; i < len(cases); i += 211 {
			for _, c := range append(library.Smaller(about, cases[i]), cases[i]) {
				text := testkit.Must(json.Marshal(c))
				if again, err := about.ParseCase(string(text)); err != nil || again.String() != c.String() {
					t.Fatalf("%s gives %v, %v", text, again, err)
				}
			}
		}
	}
}

func TestReleasedCasesStillOpen(t *testing.T) {
	for text, want := range map[string]string{
		`{"call":"MPI_Ialltoallv","tile":{"offset":0,"sizes":[2],"strides":[1]},"root":0,"count":3,"chunks":[1,0,0,2],` +
			`"scattered":true,"in_place":true}`: "MPI_Ialltoallv on 2 ranks, send counts [[3 0] [0 6]], blocks last first with gaps, in place",
		`{"call":"MPI_Reduce","tile":{"sizes":[64]},"root":1,"count":393216,"non_commutative":true}`: "MPI_Reduce on 64 ranks, " +
			"root 1, count 393216, non-commutative operator",
	} {
		if c, err := aboutMPI.ParseCase(text); err != nil || c.String() != want {
			t.Errorf("%s gives %v, %v", text, c, err)
		}
	}
}

func TestUnlawfulCasesAreRefused(t *testing.T) {
	for fields, says := range map[string]string{
		`"count":1`:                    `"call" is missing`,
		`"call":"MPI_Bcast","cuont":1`: "cuont",
		`"call":"MPI_Bcast","then":{"call":"MPI_Bcast","tile":{"offset":63,"sizes":[2]}}`: "limit of 64 ranks",
		`"call":"MPI_Nothing"`:                                           "not a collective",
		`"call":"MPI_Bcast","root":2`:                                    "cannot have root 2",
		`"call":"MPI_Bcast","late":2`:                                    "no rank 2",
		`"call":"MPI_Bcast","count":-1`:                                  "negative",
		`"call":"MPI_Bcast","count":99999999`:                            "past the limit",
		`"call":"MPI_Bcast","in_place":true`:                             "no such form",
		`"call":"MPI_Bcast","type":"int"`:                                "not a type",
		`"call":"MPI_Bcast","algorithm":"a\"b"`:                          "VARIABLE=VALUE",
		`"call":"MPI_Bcast","receive_views":["strided"]`:                 "one for each rank",
		`"call":"MPI_Bcast","count":1,"receive_views":["pairs","pairs"]`: "even",
		`"call":"MPI_Ibcast","overlaps":true`:                            "overlap",
		`"call":"MPI_Gatherv"`:                                           "2 numbers",
		`"call":"MPI_Scan","type":"MPI_FLOAT","operator":"band"`:         "that has it",
		`"call":"MPI_Scan","send_views":["strided","strided"]`:           "only strided views",
		`"call":"MPI_Alltoallv","chunks":[1,2,3,4],"in_place":true`:      "as much as it receives",
		`"call":"MPI_Neighbor_alltoall"`:                                 "topology",
		`"call":"MPI_Neighbor_alltoall","topology":{"sizes":[3]}`:        "product",
		`"call":"MPI_Neighbor_alltoall","topology":{"edges":[[1],[]]}`:   "way back",
	} {
		if _, err := aboutMPI.ParseCase(`{"tile":{"sizes":[2]},` + fields + "}"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gives %v, not %q", fields, err, says)
		}
	}
}
