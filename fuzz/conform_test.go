package fuzz

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzConformance gives both ends of the protocol any request and any reply. The model must pass
// on every request that can be judged, and no reply or file of known failures may cause a panic.
func FuzzConformance(f *testing.F) {
	const tile = `"tile":{"offset":1,"sizes":[2,2],"strides":[4,1]}`
	for request, reply := range map[string]string{
		`{"type":"route",` + tile + `,"tiling":"fanout:2","down":[2]}`:                                     `{"ingress":1,"steps":[[1,5],[5,6]]}`,
		`{"type":"select",` + tile + `,"dim":0,"begin":0,"end":2,"step":1}`:                                `{` + tile + `}`,
		`{"type":"point",` + tile + `,"rank":5}`:                                                           `{"point":[1,0],"index":2}`,
		`{"type":"reshape",` + tile + `,"limit":2}`:                                                        `{"error":"no"}`,
		`{"type":"run","op":"allreduce","tile":{"sizes":[2]},"tiling":"block","inputs":[[0,"a"],[1,"b"]]}`: `{"result":[[0,"ab"],[1,"ba"]]}`,
		`{"type":"layout","op":"composition","a":"(4,2):(1,8)","b":"2:2"}`:                                 `{"result":"2:2","offsets":[0,2]}`,
		`{"type":"program","op":"scan","ranks":1,"count":1}`:                                               `{"programs":[{"rank":0,"steps":[{"do":"copy","src":"input[0]","dst":"output[0]"}]}]}`,
	} {
		f.Add(request, reply)
	}
	f.Fuzz(func(t *testing.T, request, reply string) {
		entry := `{"law":"cast/ingress","class":"route","request":` + request + "}"
		_, _ = conformance.ReadKnownFailures(files.Source{Name: "known", Text: []byte(entry)})
		r, err := conformance.ParseRequest(request)
		if err != nil || r.Tile != nil && r.Tile.Len() > 4096 || r.Type == "program" && isLargeCall(r) {
			return
		}
		options := conformance.Options{Level: conformance.Exact, Case: &r}
		found, err := conformance.Run(t.Context(), conformance.Handler(conformance.Model), options)
		if err == nil && found.Verdict == spec.Violated {
			t.Fatalf("the model fails: %s", testkit.Must(json.Marshal(found.Results)))
		}
		decoder, answer := json.NewDecoder(bytes.NewBufferString(reply)), conformance.Answer{}
		decoder.UseNumber()
		if decoder.Decode(&answer) != nil || answer == nil {
			return
		}
		_, _ = conformance.Run(t.Context(), conformance.Handler(func(asked conformance.Request) (conformance.Answer, error) {
			if asked.Type == "hello" {
				return conformance.Model(asked)
			}
			return answer, nil
		}), options)
	})
}

func isLargeCall(r conformance.Request) bool {
	call := testkit.Must(r.Call())
	return call.Members.Len() > 16 || slices.Max(slices.Concat(append(call.Matrix, call.Counts, []int{call.Count})...)) > 64
}
