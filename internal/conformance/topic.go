package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A topic is everything that is particular to one type of request.
type topic struct {
	name string
	// laws are those that an answer is held to at the contract level.
	laws   []spec.Law
	answer Handler
	// judge reads a reply that is no refusal. Complaints about its form are left in the reader.
	judge func(j judge, r Request, reply *adapter.Reply) spec.Findings
	// flaw says what makes a request one that must be refused, or "". Without it, all are lawful.
	flaw func(Request) string
	// validate refuses a request from a user's file that the model answers but that cannot be judged. It is optional.
	validate func(Request) error
	// small yields the cases that every run starts with, smallest first.
	small func(hello) iter.Seq[Request]
	// sample draws one case, and a default run draws samples of them.
	sample  func(hello, dice) Request
	samples int
	// cluster draws a case over hosts and GPUs, and a default run draws clusters of them. It is optional.
	cluster  func(hello, dice) Request
	clusters int
	// everyday lists cases that a user would recognise, to show beside the smallest. It is optional.
	everyday func(hello) []example
	// simpler yields neighbours of a request for the shrinker, which drops those that are not lighter.
	simpler func(hello, Request) iter.Seq[Request]
}

var allTopics []*topic

// The topics refer to Model, which refers to them, so they cannot be a variable's initial value.
func init() {
	allTopics = []*topic{routeTopic(), selectTopic(), pointTopic(), reshapeTopic(), runTopic(), layoutTopic(), programTopic()}
}

func topics() []*topic { return allTopics }

func topicOf(name string) *topic {
	if i := slices.IndexFunc(allTopics, func(t *topic) bool { return t.name == name }); i >= 0 {
		return allTopics[i]
	}
	return nil
}

// Level is how close to the model's answers an implementation's must be.
type Level string

// The levels, loosest first.
const (
	Contract Level = "contract"
	Tree     Level = "tree"
	Exact    Level = "exact"
)

// ParseLevel reads the name of a level.
func ParseLevel(text string) (Level, error) {
	if level := Level(text); level == Contract || level == Tree || level == Exact {
		return level, nil
	}
	return "", fmt.Errorf("%.40q is not contract, tree or exact", text)
}

func (r Request) flaw() string {
	if flaw := topicOf(r.Type).flaw; flaw != nil {
		return flaw(r)
	}
	return ""
}

// stream names the requests that are likely to run through the same code: those of one type, op and flaw.
// Faults in different streams are different faults.
func (r Request) stream() string {
	name := r.Type
	if r.Op != "" {
		name += " " + r.Op
	}
	if flaw := r.flaw(); flaw != "" {
		name += " with " + flaw
	}
	return name
}

// maxJudgedMembers bounds every request, even one that a user passes back in.
const maxJudgedMembers = 1 << 20

// Validate refuses a request whose answer cannot be judged.
func (r Request) Validate() error {
	t := topicOf(r.Type)
	switch {
	case t == nil:
		return fmt.Errorf("%.40q is not a type of request", r.Type)
	case (r.Tile != nil) != r.needsTile():
		return errors.New(`every type of request but layout and program needs a "tile"`)
	case r.Type == "program":
		return t.validate(r) // the model need not have the algorithm
	case r.size() > maxJudgedMembers:
		return fmt.Errorf("the request is past the limit of %s members", words.Limit(maxJudgedMembers))
	}
	if t.validate != nil {
		if err := t.validate(r); err != nil {
			return err
		}
	}
	if _, err := Model(r); err != nil && r.Type != "layout" && r.flaw() == "" {
		return err
	}
	return nil
}

func (r Request) needsTile() bool { return r.Type != "layout" && r.Type != "program" }

// size is the number of members, or of a layout's elements.
func (r Request) size() int {
	if r.Type == "program" {
		return *r.Ranks
	}
	if r.Tile == nil {
		size, _, _ := layoutMeasures(r)
		return size
	}
	return r.Tile.Len()
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
