package storyfile

import (
	"encoding/json"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
)

// readCounterexample reads a run as people write JSON, and returns it as an explorer stores it.
func readCounterexample(r *jsonfile.Reader) (json.RawMessage, error) {
	run, err := r.Fields([]string{"law", "runs", "shortest", "actors", "moves"}, func(key string) (any, error) {
		switch key {
		case "law":
			law, err := r.Text()
			return words.Fold(law), err
		case "runs":
			return jsonfile.ListOf(r, r.Text)
		case "shortest":
			return r.Bool()
		case "actors":
			return readWorkload(r)
		}
		return jsonfile.ListOf(r, func() (map[string]any, error) { return readMove(r) })
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(run)
}

func readWorkload(r *jsonfile.Reader) (map[string]any, error) {
	keys := []string{"tile", "casts", "unordered", "crashes", "drops", "duplicates", "early_timeouts"}
	return r.Fields(keys, func(key string) (any, error) {
		switch key {
		case "tile":
			return r.Tile()
		case "casts":
			return jsonfile.ListOf(r, r.Text)
		case "unordered":
			return r.Bool()
		}
		return r.Integer()
	})
}

func readMove(r *jsonfile.Reader) (map[string]any, error) {
	return r.Fields([]string{"do", "at", "from", "body"}, func(key string) (any, error) {
		switch key {
		case "do":
			return r.Text()
		case "body": // it is the user's own, and stays as it is
			body, err := r.Raw()
			return json.RawMessage(slices.Clone(body)), err
		}
		actor, err := r.Payload()
		return json.RawMessage(jsonfile.UnquotedNumber(actor)), err
	})
}
