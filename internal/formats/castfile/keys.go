package castfile

import (
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
)

// The keys of a line, by their position in keyNames.
const (
	keyRank jsonfile.Key = iota
	keyEvent
	keyID
	keyValue
	keyPeer
	keyTo
	keyReplies
	keyError
	keyBegin
	keyEnd
	keyFormat
)

var (
	keyNames   = []string{"rank", "event", "id", "value", "peer", "to", "replies", "error", "begin", "end", "format"}
	eventNames = []string{"deliver", "reply", "send", "receive", "cast", "result", "crash", "end"}
)

// keysOf has the keys that each event may have besides "event", "rank" and its times.
var keysOf = map[string]jsonfile.KeySet{
	"cast":    jsonfile.Keys(keyID, keyTo, keyValue, keyReplies),
	"deliver": jsonfile.Keys(keyID, keyValue),
	"reply":   jsonfile.Keys(keyID, keyValue),
	"result":  jsonfile.Keys(keyID, keyValue, keyError),
	"send":    jsonfile.Keys(keyID, keyPeer),
	"receive": jsonfile.Keys(keyID, keyPeer),
}

// eventOf returns the name of a line's event in its plain spelling, or as it was written if it is unknown.
func eventOf(line *jsonfile.Line) string {
	text := line.Text(keyEvent)
	for _, name := range eventNames {
		if string(text) == name {
			return name
		}
	}
	if name := words.Fold(string(text)); name != "recv" {
		return name
	}
	return "receive"
}
