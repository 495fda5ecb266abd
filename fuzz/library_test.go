package fuzz

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mpi"
	"github.com/tilecheck/tilecheck/internal/conformance/library/torch"
	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// FuzzLibraryCases reads a case, alone and as a known failure. Any that is accepted can be laid out and reproduced.
func FuzzLibraryCases(f *testing.F) {
	f.Add(`{"call":"MPI_Ialltoallw","tile":{"sizes":[2]},"count":2,"chunks":[1,0,0,2],"in_place":true,"receive_views":["pairs","strided"]}`)
	f.Add(`{"call":"MPI_Neighbor_alltoall","tile":{"sizes":[2]},"count":1,"topology":{"sizes":[1,2],"periodic":[true,false]}}`)
	f.Add(`{"call":"MPI_Neighbor_allgather","tile":{"sizes":[2]},"count":1,"topology":{"edges":[[1],[]],"directed":true}}`)
	f.Add(`{"call":"reduce","tile":{"sizes":[3]},"count":2,"type":"float16","operator":"avg","late":1,"then":{"call":"barrier"}}`)
	drivers := []library.Description{(&mpi.Driver{}).Describe(), (&torch.Driver{}).Describe()}
	f.Fuzz(func(_ *testing.T, text string) {
		for _, about := range drivers {
			entry := `{"law":"` + string(about.Laws.Result) + `","class":"x","request":` + text + "}"
			_, _ = about.ReadKnownFailures(files.Source{Name: "known", Text: []byte(entry)})
			c, err := about.ParseCase(text)
			if err == nil && c.Then == nil && c.Count*c.MostChunks() < 1000 {
				about.Reproduce(c, c.WorldSize(), text)
			}
		}
	})
}
