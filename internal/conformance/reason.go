package conformance

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A reason is the text of a refusal or a panic, with what varies from case to case masked.
type reason string

const (
	// noReason is for a failure that has no text. In a known failure it stands for any text.
	noReason reason = ""
	// blankReason is the reason of an empty text.
	blankReason reason = "(no text)"
	// otherReasons stands for every text of a way to fail past the first maxReasons, and for texts that vary.
	otherReasons reason = "(other texts)"
)

const maxReasons = 12

var (
	// An address or an id is masked whole, and any other number apart from its word.
	numberPattern = regexp.MustCompile(`0x[0-9a-fA-F]+|\b[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b|-?[0-9]+`)
	// Numbers with only punctuation between them are a list, a shape or a layout, whose length varies too.
	listPattern = regexp.MustCompile(`[\[({]+[\])}]+|[\[({]*#(?:[\[\](){},:;.x@_ -]*#)*,?[\])}]*`)
)

// mask replaces each number, and each list of numbers, by "#".
func mask(text string) reason {
	text = numberPattern.ReplaceAllString(strings.Join(strings.Fields(text), " "), "#")
	// An empty list becomes a number on the first pass, and may join its neighbours on the second.
	for range 2 {
		text = listPattern.ReplaceAllString(text, "#")
	}
	if text == "" {
		return blankReason
	}
	return reason(words.Clip(text, 200))
}

// reasonIn masks the text under a key of a reply. The text is taken whole, since a long list may come first.
func reasonIn(o outcome, key string) reason {
	raw := o.Reply.Get(key).Text
	text := string(raw)
	_ = json.Unmarshal(raw, &text) // what is not a string is compared as JSON
	return mask(text)
}

// signatureOf keeps a failure's text only if that tells one fault from another. It does not if the known failures
// excuse any text, or if the texts have a part that no mask foresees, such as a random name.
func (s *faultFinder) signatureOf(o outcome, f spec.Finding) signature {
	way := signatureOf(o, f)
	anyText := way.withAnyReason()
	otherText := way
	otherText.reason = otherReasons
	met := s.reasons[anyText]
	switch {
	case way.reason == noReason, slices.Contains(met, way.reason), isListed(way, s.Known):
		return way
	case isListed(anyText, s.Known):
		return anyText
	case isListed(otherText, s.Known), slices.Contains(met, otherReasons):
		return otherText
	case len(met) == maxReasons, s.changesText(o.Request, way):
		way = otherText
	}
	s.reasons[anyText] = append(met, way.reason)
	return way
}

// changesText asks a request again, and reports whether it fails as before but in other words.
func (s *faultFinder) changesText(r Request, way signature) bool {
	again := s.try(r)
	return slices.ContainsFunc(s.relevant(again), func(f spec.Finding) bool {
		now := signatureOf(again, f)
		return now != way && now.withAnyReason() == way.withAnyReason()
	})
}

const reasonPrefix = "; says "

// withReason ends a class in a reason, as the file of known failures has it.
func withReason(class string, why reason) string {
	if why == noReason {
		return class
	}
	return class + reasonPrefix + strconv.Quote(string(why))
}

// cutReason undoes withReason.
func cutReason(text string) (class string, why reason, err error) {
	class, quoted, found := strings.Cut(text, reasonPrefix)
	if !found {
		return class, noReason, nil
	}
	plain, err := strconv.Unquote(strings.TrimSpace(quoted))
	if err != nil {
		return "", noReason, fmt.Errorf("the class says %.60s, which is not a text in double quotes", quoted)
	}
	return class, reason(plain), nil
}
