package conformance

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/knownfile"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// KnownFailures is the faults that a team has accepted for now.
type KnownFailures = knownfile.List[knownFailure]

type knownFailure struct {
	knownfile.Entry
	request Request
	// reach, if set, holds the live counts of the small cases that the entry excuses. In the file it ends the class.
	reach *model.RankSet
	// reason, if set, is the only text that the entry excuses. In the file it comes last in the class.
	reason reason
}

// programPrefix comes before the whole request at the end of a program's class, since the file's own requests
// have no keys for a call.
const programPrefix = "; asked as "

// storedClass is the class as the file has it.
func (entry knownFailure) storedClass() string {
	return withReason(withReach(entry.Class, entry.reach), entry.reason)
}

// isListed reports whether some entry fails in a way, with just that reason or lack of one.
func isListed(way signature, known *KnownFailures) bool {
	return slices.ContainsFunc(known.All(), func(entry knownFailure) bool {
		return entry.Law == way.law && entry.reason == way.reason && entry.Class == way.class(entry.request)
	})
}

// ParseRequest reads a request that a user passes back in, such as a report's counterexample.
func ParseRequest(text string) (Request, error) {
	var r Request
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "it"), mismatch.Value)
		}
		return r, fmt.Errorf("not a request: %w", err)
	}
	if r.Type == "route" || r.Type == "run" {
		r.Order, r.Down = cmp.Or(r.Order, "bfs"), cmp.Or(r.Down, &model.RankSet{})
	}
	if r.Type == "program" {
		r = r.withProgramDefaults()
	}
	return r, r.Validate()
}

// ReadKnownFailures reads a file of known failures.
func ReadKnownFailures(source files.Source) (*KnownFailures, error) {
	known := &KnownFailures{Name: source.Name}
	err := knownfile.Read(source, func(entry knownfile.Entry) error {
		if entry.Law.Statement() == "" {
			return fmt.Errorf("%.60q is not a law", entry.Law)
		}
		if class, request, found := strings.Cut(entry.Class, programPrefix); found {
			entry.Class = class
			entry.Request = json.RawMessage(request)
		}
		class, why, err := cutReason(entry.Class)
		if err != nil {
			return err
		}
		class, reach, err := cutReach(class)
		if err != nil {
			return err
		}
		request, err := ParseRequest(string(entry.Request))
		entry.Class, entry.Request = class, check.JSON(request)
		known.Entries = append(known.Entries, knownFailure{entry, request, reach, why})
		return err
	})
	return known, err
}

// Stored returns the entry as the file has it.
func (entry knownFailure) Stored() knownfile.Entry {
	entry.Class = entry.storedClass()
	if entry.request.Type == "program" {
		entry.Class += programPrefix + entry.request.String()
		entry.Request = check.JSON(Request{Type: "program", Op: entry.request.Op})
	}
	return entry.Entry
}

// identify tells one list of known failures from another.
func identify(known *KnownFailures) (text string) {
	for _, entry := range known.All() {
		text += fmt.Sprintln(entry.Law, entry.storedClass(), entry.request)
	}
	return text
}

// inScope reports whether this run checks an entry's law. If not, the entry is left alone.
func (s *session) inScope(entry knownFailure) bool {
	if slices.Contains(protocolLaws, entry.Law) {
		return true
	}
	compared := entry.Law == spec.ConformSameTree || entry.Law == spec.ConformExact
	return s.Laws.Picks(entry.Law) && (!compared || slices.Contains(s.lawsOf(topicOf(entry.request.Type)), entry.Law))
}

// replayKnown asks each entry's request first. An entry accepts its class only while that request
// still fails in that class, so a fault that was fixed cannot cover for a new one.
func (s *session) replayKnown() {
	for _, entry := range s.Known.All() {
		if !s.inScope(entry) || entry.isOfEnding() {
			continue
		}
		o := outcome{Request: entry.request, Unsupported: true}
		if s.allows(entry.request) {
			o = s.try(entry.request)
		}
		ways := s.signatures(o)
		at := slices.IndexFunc(ways, func(way signature) bool { return entry.isOf(fault{signature: way, outcome: o}) })
		switch {
		case o.Unasked:
		case at >= 0:
			s.faults = append(s.faults, fault{signature: ways[at], outcome: o, known: true, reach: entry.reach})
		default:
			s.stale = append(s.stale, s.staleResult(entry, o))
		}
	}
}

func (s *session) staleResult(entry knownFailure, o outcome) spec.Result {
	now := "now passes"
	if o.Unsupported {
		now = "is no longer supported"
	} else if ways := s.signatures(o); len(ways) > 0 {
		now = fmt.Sprintf("now breaks %s (%s) instead", ways[0].law, withReason(ways[0].class(o.Request), ways[0].reason))
	}
	subject := fmt.Sprintf("known failure of %s: %s", entry.Law, withReason(entry.Class, entry.reason))
	result := s.observed(spec.ConformKnownFailures, subject, spec.Violated)
	result.Cases = s.Shard.Once(1)
	result.Counterexample = entry.request.line(1)
	result.Replay = s.Rerun // the request alone passes, which is the very complaint
	result.Findings = append(spec.Found(spec.ConformKnownFailures, "stale",
		"the request of this entry %s: remove the entry from line %d of %s", now, entry.Line, s.Known.Name),
		o.Evidence(spec.ConformKnownFailures)...)
	result.Message = result.Findings.String()
	return result
}

func (s *session) knownResults() []spec.Result {
	replayed := len(slices.DeleteFunc(slices.Clone(s.faults), func(f fault) bool { return !f.known }))
	if len(s.stale) > 0 || replayed == 0 {
		return s.stale
	}
	result := s.observed(spec.ConformKnownFailures, "known failures", spec.Holds)
	result.Cases = s.Shard.Once(replayed)
	return []spec.Result{result}
}

// failures lists the entries that still fail or were not looked at, and one for each new fault.
// A fault that comes and goes gets none, since its entry would be stale on some runs.
func (s *session) failures() *KnownFailures {
	if s.Stopped() != nil {
		return nil
	}
	list := &KnownFailures{}
	for _, entry := range s.Known.All() {
		if !s.inScope(entry) {
			list.Entries = append(list.Entries, entry)
		} else if at := slices.IndexFunc(s.faults, func(f fault) bool { return f.known && entry.isOf(f) }); at >= 0 {
			entry.reach = s.reachOf(s.faults[at])
			list.Entries = append(list.Entries, entry)
		}
	}
	for _, f := range s.faults {
		listed := slices.ContainsFunc(list.Entries, func(entry knownFailure) bool { return entry.isOf(f) })
		if !listed && f.flaky == nil {
			list.Entries = append(list.Entries, knownFailure{knownfile.Entry{
				Law: f.law, Class: f.class(f.Request), Request: check.JSON(f.Request), Note: s.faultResult(f).Findings[0].Message,
			}, f.Request, s.reachOf(f), f.reason})
		}
	}
	return list
}

func (entry knownFailure) isOf(f fault) bool {
	return f.law == entry.Law && f.class(f.Request) == entry.Class && f.reason == entry.reason
}
