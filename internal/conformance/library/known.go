package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/knownfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// KnownFailures is the faults of a library that a team has accepted for now.
type KnownFailures = knownfile.List[knownFailure]

type knownFailure struct {
	knownfile.Entry
	request Case
}

// ReadKnownFailures reads a file of known failures, whose entries must all be for this kind of library.
func (d Description) ReadKnownFailures(source files.Source) (*KnownFailures, error) {
	known := &KnownFailures{Name: source.Name}
	err := knownfile.Read(source, func(entry knownfile.Entry) error {
		if !slices.Contains(d.Laws.all(), entry.Law) {
			return fmt.Errorf("%.60q is not one of the %s/ laws", entry.Law, d.Laws.Result.Family())
		}
		request, err := d.ParseCase(string(entry.Request))
		if err != nil {
			return err
		}
		if words.Squeeze(entry.Class) != words.Squeeze(request.class()) {
			return fmt.Errorf("the class of this request is %q, not %.200q", request.class(), entry.Class)
		}
		known.Entries = append(known.Entries, knownFailure{entry, request})
		return nil
	})
	return known, err
}

// inScope reports whether this run would make an entry's calls. If not, the entry is left alone.
func (r *run) inScope(entry knownFailure) bool {
	c := entry.request
	unchosen := func(view View) bool { return view != Contiguous && !slices.Contains(r.Views, view) }
	return (r.Laws.Picks(entry.Law) || entry.Law == r.about.Laws.Returns) && slices.Contains(r.Functions, c.Function) &&
		c.WorldSize() <= r.world && r.lacked(c) == "" && !slices.ContainsFunc(c.views(), unchosen)
}

// replayKnown makes each entry's calls first. An entry accepts its class only while they still break its law,
// so a fault that was fixed cannot cover for a new one.
func (r *run) replayKnown(ctx context.Context) error {
	for _, entry := range r.Known.All() {
		if !r.inScope(entry) {
			continue
		}
		f := &failure{Case: entry.request, law: entry.Law, known: true, findings: spec.Found(entry.Law, kindKnown, "%s", entry.Note)}
		if entry.Law == r.about.Laws.Returns {
			f.findings[0].Kind = KindHang // it may be one, and is not worth the full wait
		}
		again, err := r.recurs(ctx, f, r.world)
		if err != nil {
			return err
		}
		if again {
			r.failures = append(r.failures, f)
		} else {
			r.stale = append(r.stale, r.staleResult(entry))
		}
	}
	return nil
}

const kindKnown spec.Kind = "known"

func (r *run) staleResult(entry knownFailure) spec.Result {
	base := spec.Result{
		Subject:  fmt.Sprintf("known failure of %s: %s", entry.Law, entry.request.class()),
		Evidence: spec.Observed, Cases: r.Shard.Once(1), Counterexample: entry.request.json(),
		Replay: r.command(r.sweepFlags()),
	}
	return spec.Found(spec.ConformKnownFailures, "stale", "the request of this entry no longer breaks %s: remove the entry "+
		"from line %d of %s", entry.Law, entry.Line, r.Known.Name).Results([]spec.Law{spec.ConformKnownFailures}, base)[0]
}

func (r *run) knownResults() []spec.Result {
	accepted := len(slices.DeleteFunc(slices.Clone(r.failures), func(f *failure) bool { return !f.known }))
	if len(r.stale) > 0 || accepted == 0 {
		return r.stale
	}
	return []spec.Result{{
		Law: spec.ConformKnownFailures, Subject: "known failures", Verdict: spec.Holds, Evidence: spec.Observed,
		Cases: r.Shard.Once(accepted),
	}}
}

// listFailures lists the entries that were not looked at, and one for each fault, known or new.
// A fault that does not show alone gets none, since its entry would be stale at once.
func (r *run) listFailures() *KnownFailures {
	if r.stopped != nil {
		return nil
	}
	list := &KnownFailures{Entries: slices.DeleteFunc(slices.Clone(r.Known.All()), r.inScope)}
	for _, f := range r.failures {
		if f.known || f.recurs == alone {
			entry := knownfile.Entry{Law: f.law, Class: f.class(), Request: f.json(), Note: f.findings[0].Message}
			list.Entries = append(list.Entries, knownFailure{entry, f.Case})
		}
	}
	return list
}
