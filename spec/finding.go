package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Kind tells apart the ways in which one law can fail, such as "twice" and "never".
type Kind string

// Finding is one cause of failure, in the user's terms.
type Finding struct {
	Law     Law    `json:"law"`
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Ranks are the ranks at fault: the culprits, and not those that merely suffer from them.
	Ranks []model.Rank `json:"ranks,omitempty"`
	// Places are the steps and events that the message speaks of.
	Places []Place `json:"places,omitempty"`
	// Breaks lists other laws that fail because of this, and so get no finding of their own.
	Breaks []Law `json:"breaks,omitempty"`
	// More counts the findings of the same law and kind that were left out after this one.
	More int `json:"more,omitempty"`
	// Unsure marks a reason why the checker cannot tell, rather than a violation.
	Unsure bool `json:"unsure,omitempty"`
}

// Place is where something happens. It has a rank, and whichever of the rest apply.
type Place struct {
	Rank model.Rank `json:"rank"`
	// Thread and Step name a step of a program, from 0. A step of a schedule has no thread, and counts from 1.
	Thread *int `json:"thread,omitempty"`
	Step   *int `json:"step,omitempty"`
	// Round is the round of a repeated program in which the step runs, from 0.
	Round int `json:"round,omitempty"`
	// Event is a position among the events of a trace or a log, from 0.
	Event *int `json:"event,omitempty"`
	// Line is where the file that was checked has it, from 1. File is set if several were checked together.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Source is the user's own code that it came from, such as "train.py:88".
	Source string `json:"source,omitempty"`
}

func (f Finding) String() string {
	if f.More > 0 {
		return f.Message + " (and " + words.Number(f.More) + " more like it)"
	}
	return f.Message
}

// Findings is what a checker returns. It is empty when every law that was checked holds.
type Findings []Finding

// instancesKept is how many findings of one law and kind are spelt out.
const instancesKept = 3

// Found returns a single finding.
func Found(law Law, kind Kind, format string, args ...any) Findings {
	return Findings{{Law: law, Kind: kind, Message: fmt.Sprintf(format, args...)}}
}

// Add records a finding, or only counts it once there are a few of its law and kind.
func (fs *Findings) Add(f Finding) { fs.AddFunc(f, func() string { return f.Message }) }

// AddFunc is [Findings.Add] for a message that is costly: message is called only if it will be shown.
func (fs *Findings) AddFunc(f Finding, message func() string) {
	alike := 0
	for i := range *fs {
		kept := &(*fs)[i]
		if kept.Law != f.Law || kept.Kind != f.Kind || kept.Unsure != f.Unsure {
			continue
		}
		alike++
		if alike == instancesKept {
			kept.More += 1 + f.More
			for _, law := range f.Breaks {
				if !slices.Contains(kept.Breaks, law) {
					kept.Breaks = append(slices.Clip(kept.Breaks), law)
				}
			}
			return
		}
	}
	f.Message = message()
	*fs = append(*fs, f)
}

// Against returns the findings that bear on a law: its own, then those that break it in passing.
func (fs Findings) Against(law Law) Findings {
	var own, passing Findings
	for _, f := range fs {
		if f.Law == law {
			own = append(own, f)
		} else if slices.Contains(f.Breaks, law) {
			passing = append(passing, f)
		}
	}
	return append(own, passing...)
}

// Verdict is [Violated] if any finding is sure, [Inconclusive] if there are only others, or [Holds].
func (fs Findings) Verdict() Verdict {
	switch {
	case slices.ContainsFunc(fs, func(f Finding) bool { return !f.Unsure }):
		return Violated
	case len(fs) > 0:
		return Inconclusive
	}
	return Holds
}

func (fs Findings) String() string {
	messages := make([]string, len(fs))
	for i, f := range fs {
		messages[i] = f.String()
	}
	return strings.Join(messages, "; ")
}

// Results gives a result for each law that was checked. Each starts as a copy of base, and keeps
// base's counterexample, figure and replay command only if the law does not hold.
func (fs Findings) Results(checked []Law, base Result) []Result {
	results := make([]Result, len(checked))
	for i, law := range checked {
		result, against := base, fs.Against(law)
		result.Law, result.Verdict = law, against.Verdict()
		own := slices.DeleteFunc(slices.Clone(against), func(f Finding) bool { return f.Law != law })
		switch {
		case len(against) == 0:
			result.Counterexample, result.Figure, result.Replay = nil, nil, ""
		case own.Verdict() == result.Verdict:
			result.Findings, result.Message = own, own.String()
		case slices.Contains(checked, against[len(own)].Law):
			result.Follows, result.Figure = against[len(own)].Law, nil
			result.Message = "follows from " + string(result.Follows)
		default:
			result.Findings, result.Message = against, against.String()
		}
		results[i] = result
	}
	return results
}
