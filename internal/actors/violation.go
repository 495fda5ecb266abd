package actors

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Laws lists the laws that actors are held to.
func Laws() []spec.Law {
	return []spec.Law{
		spec.DeliveryAddressed, spec.DeliveryAtMostOnce, spec.DeliveryOrder, spec.DeliveryEveryone, spec.DeliveryReplies,
		spec.ConformNoCrash, spec.ConformTimely, spec.ConformWellFormed, spec.ConformRepeatable,
	}
}

type violationKind uint8

const (
	noViolation violationKind = iota
	neverCast
	notAddressed
	deliveredTwice
	overtaken
	orderCycle
	skipped
	missed
	strayResult
	secondResult
	unlawfulError
	listsStranger
	listsTwice
	listsTooSoon
	omitsRank
	noResult
	panicked
	hung
	malformed
)

// violationKinds has each kind's law, name and message. A message's arguments are the actor, the id, the other
// cast, the rank and the result.
var violationKinds = [...]struct {
	law     spec.Law
	name    spec.Kind
	message string
}{
	neverCast:      {spec.DeliveryAddressed, "never-cast", "%[1]s delivers %[2]s, which is the id of no cast"},
	notAddressed:   {spec.DeliveryAddressed, "not-addressed", "%[1]s delivers %[2]s, which is not for it"},
	deliveredTwice: {spec.DeliveryAtMostOnce, "twice", "%[1]s delivers %[2]s twice"},
	overtaken:      {spec.DeliveryOrder, "overtaken", "%[1]s delivers %[3]s before %[2]s, which must come first"},
	orderCycle: {spec.DeliveryOrder, "cycle",
		"no one order fits every rank: %[1]s delivers %[3]s before %[2]s, and the others' deliveries put %[2]s first"},
	skipped:       {spec.DeliveryOrder, "skipped", "%[1]s delivers %[3]s but never %[2]s, which must come first"},
	missed:        {spec.DeliveryEveryone, "missed", "%[1]s never delivers %[2]s"},
	strayResult:   {spec.DeliveryReplies, "stray-result", "%[1]s %[5]s, but has not made that cast"},
	secondResult:  {spec.DeliveryReplies, "second-result", "%[1]s %[5]s, but that cast has had its result"},
	unlawfulError: {spec.DeliveryReplies, "unlawful-error", "%[1]s %[5]s, though nothing has gone wrong"},
	listsStranger: {spec.DeliveryReplies, "wrong-result", "%[1]s %[5]s, but rank %[4]d is no destination"},
	listsTwice:    {spec.DeliveryReplies, "wrong-result", "%[1]s %[5]s, which counts rank %[4]d twice"},
	listsTooSoon:  {spec.DeliveryReplies, "wrong-result", "%[1]s %[5]s, but rank %[4]d has not delivered it"},
	omitsRank:     {spec.DeliveryReplies, "wrong-result", "%[1]s %[5]s, which leaves out rank %[4]d, a live destination"},
	noResult:      {spec.DeliveryReplies, "no-result", "%[1]s never gets the result of %[2]s"},
	panicked:      {law: spec.ConformNoCrash},
	hung:          {law: spec.ConformTimely},
	malformed:     {law: spec.ConformWellFormed},
}

// A violation is a finding that has not been put into words, which a search has no time for.
type violation struct {
	kind  violationKind
	actor actor
	id    string
	// These are set for the kinds whose messages need them.
	other  int
	rank   model.Rank
	result *Result
	// step is set for a failure of the handler.
	step *step
}

func (v violation) law() spec.Law { return violationKinds[v.kind].law }

func failureKind(failure spec.Findings) violationKind {
	switch failure[0].Law {
	case spec.ConformNoCrash:
		return panicked
	case spec.ConformTimely:
		return hung
	}
	return malformed
}

// breaks reports whether violations has one of a law.
func (w *world) breaks(law spec.Law) bool {
	return slices.ContainsFunc(w.violations, func(v violation) bool { return v.law() == law })
}

// findings words the violations of a law. The suffix ends the first message.
func (w *world) findings(law spec.Law, suffix string) (findings spec.Findings) {
	for _, v := range w.violations {
		if v.law() != law {
			continue
		}
		if v.step != nil {
			return w.blamed(v.actor, "takes its last step", v.step.failure)
		}
		var result string
		if v.result != nil {
			result = v.result.told()
		}
		kind := violationKinds[v.kind]
		finding := spec.Finding{Law: law, Kind: kind.name}
		finding.Message = fmt.Sprintf(kind.message, w.names.Name(v.actor), words.Clip(v.id, 60), w.casts[v.other].id, v.rank, result) + suffix
		if w.names.IsMember(v.actor) {
			finding.Ranks = []model.Rank{w.names.Rank(v.actor)}
			finding.Places = []spec.Place{{Rank: w.names.Rank(v.actor)}}
		}
		findings.Add(finding)
		suffix = ""
	}
	return findings
}
