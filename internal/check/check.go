package check

import (
	"encoding/json"
	"errors"
)

// ErrNoLaw refuses a run in which the chosen laws leave nothing to check.
var ErrNoLaw = errors.New("--law matches no law that is checked here, so there is nothing to check")

// JSON is for the suite's own types, which always have a JSON form.
func JSON(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
