package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// MaxShards is the most shards that a run may have.
//
// Deprecated: it was not meant for other programs.
const MaxShards = words.MaxShards

// reportFields is a Report without its methods.
type reportFields Report

// storedReport is a report as a file holds it.
type storedReport struct {
	reportFields
	Checksum string `json:"checksum,omitempty"`
}

// MarshalJSON adds a checksum, by which [Read] can tell that results were changed or taken out.
func (r Report) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(storedReport{reportFields(r), r.checksum()})
	return text.Bytes(), err
}

// checksum covers what decides a verdict and its strength, but no wording and no file name.
func (r Report) checksum() string {
	hash := fnv.New64a()
	if s := r.Shard; s != nil {
		fmt.Fprintln(hash, s.Index, s.Count, s.Run, s.Finished)
	}
	for _, result := range r.Results {
		fmt.Fprintln(hash, result.Law, result.Verdict, result.Evidence, result.Cases)
	}
	return fmt.Sprintf("fnv-%016x", hash.Sum64())
}

// Read reads the JSON reports in a file's text, which is UTF-8. It works out each verdict anew.
// A report that was edited keeps its violations, and the rest of it becomes "cannot tell".
func Read(name string, text []byte) ([]Report, error) {
	var read []Report
	source := files.Source{Name: name, Text: text, Ignored: new(files.Ignored)}
	jsonfile.NoteUnknownKeys[storedReport](source)
	err := jsonfile.DecodeEach(source, reportFormat, func(stored storedReport) error {
		report := Report(stored.reportFields)
		if err := report.normalise(); err != nil {
			return err
		}
		if sign := report.signOfEditing(stored.Checksum); sign != "" {
			report.doubt(fmt.Sprintf("%s was changed after it was written: %s", name, sign))
			if report.Shard != nil {
				report.Shard.Finished = false
			}
		}
		report.mindKeys(source)
		report.Verdict = spec.Overall(report.Results)
		read = append(read, report)
		return nil
	})
	if err != nil {
		if suspects := source.Ignored.NearMisses(); len(suspects) > 0 {
			err = fmt.Errorf("%w; %s", err, source.Suggestion(suspects[0]))
		}
		return nil, err
	}
	return read, nil
}

// decisiveKeys may be left out, and then change a verdict. Without the first two, a part would pass for the whole
// or for another part. Without the others, an edit would go unseen.
var decisiveKeys = []string{"shard", "index", "checksum", "findings", "counterexample"}

// mindKeys notes a file's unknown keys, and doubts the report if one may stand for a decisive key.
func (r *Report) mindKeys(source files.Source) {
	if note := source.IgnoredNote(); note != "" {
		r.Notes = append(r.Notes, note)
	}
	for _, key := range source.Ignored.NearMisses() {
		suggestion := source.Name + ": " + source.Suggestion(key)
		if slices.Contains(decisiveKeys, key.Meant) {
			r.doubt(suggestion)
		} else {
			r.Notes = append(r.Notes, suggestion)
		}
	}
}

// normalise puts the fixed words in lower case, and refuses what no run could have written.
func (r *Report) normalise() error {
	r.Format = reportFormat
	if err := oneOf("verdict", &r.Verdict, spec.Holds, spec.Violated, spec.Inconclusive); err != nil {
		return err
	}
	if r.Results == nil {
		return errors.New(`"results" is missing`)
	}
	if s := r.Shard; s != nil && (s.Index < 0 || s.Index >= s.Count || s.Count > words.MaxShards || s.Run == "") {
		return fmt.Errorf(`"shard" needs a "run", a "count" up to the limit of %s, and an "index" below it`, words.Limit(words.MaxShards))
	}
	for i := range r.Results {
		if err := normaliseResult(&r.Results[i]); err != nil {
			return fmt.Errorf("result %d: %w", i+1, err)
		}
	}
	return nil
}

func normaliseResult(r *spec.Result) error {
	// The first release marked such a result by its message alone.
	r.InOtherShards = r.InOtherShards || r.Message == words.InOtherShards
	if string(r.Counterexample) == "null" {
		r.Counterexample = nil
	}
	r.Law = spec.Law(words.Fold(string(r.Law)))
	switch {
	case r.Law == "":
		return errors.New(`"law" is missing`)
	case r.Cases < 0:
		return errors.New(`"cases" is negative`)
	}
	err := oneOf("verdict", &r.Verdict, spec.Holds, spec.Violated, spec.Inconclusive, spec.Refuted, spec.Skipped)
	if err != nil || r.Evidence == "" && r.Verdict != spec.Holds {
		return err
	}
	return oneOf("evidence", &r.Evidence, spec.Proved, spec.Exhaustive, spec.Sampled, spec.Observed)
}

func oneOf[W ~string](key string, word *W, known ...W) error {
	if *word == "" {
		return fmt.Errorf("%q is missing", key)
	}
	*word = W(words.Fold(string(*word)))
	if !slices.Contains(known, *word) {
		return fmt.Errorf("the %s %.40q is not one of %v", key, *word, known)
	}
	return nil
}

// signOfEditing says how a report contradicts itself, if it does. One from another program may
// have no checksum.
func (r Report) signOfEditing(checksum string) string {
	if verdict := spec.Overall(r.Results); verdict != r.Verdict {
		return fmt.Sprintf("its verdict is %q, but that of its results is %q", r.Verdict, verdict)
	}
	for _, result := range r.Results {
		passes := result.Verdict == spec.Holds || result.Verdict == spec.Skipped
		if passes && (result.Counterexample != nil || result.Findings.Verdict() == spec.Violated) ||
			result.Verdict == spec.Refuted && !result.Law.IsClaim() {
			return fmt.Sprintf("%s failed, but its verdict is %q", result.Law, result.Verdict)
		}
	}
	if checksum != "" && !strings.EqualFold(strings.TrimSpace(checksum), r.checksum()) {
		return "its checksum does not match"
	}
	return ""
}

// doubt turns every result that is no violation into "cannot tell", and gives the reason in a note too.
func (r *Report) doubt(why string) {
	for i := range r.Results {
		if result := &r.Results[i]; result.Verdict != spec.Violated {
			result.Verdict = spec.Inconclusive
			result.Message = why
			result.Findings = nil
			result.Follows = ""
			result.InOtherShards = false
		}
	}
	r.Verdict, r.Notes = spec.Overall(r.Results), append(r.Notes, why)
}
