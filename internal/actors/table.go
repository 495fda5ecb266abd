package actors

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

type (
	// A stateID numbers the pairs of an actor and its state, from 1.
	stateID int32
	eventID int32
	linkID  int32
)

// localState is one state of one actor.
type localState struct {
	actor actor
	text  string
	steps []knownStep
}

type knownStep struct {
	event eventID
	step  *step
}

// An event is what an actor can be given.
type event struct {
	// text is its JSON, and digest a hash of that.
	text   string
	digest uint64
	// body is that of a message, and dead is the member that a down is about.
	body string
	dead actor
}

// eventJSON is an event as it is written.
type eventJSON struct {
	Kind string          `json:"kind"`
	ID   string          `json:"id,omitempty"`
	To   []model.Rank    `json:"to,omitempty"`
	From json.RawMessage `json:"from,omitempty"`
	Body json.RawMessage `json:"body,omitempty"`
	Rank *model.Rank     `json:"rank,omitempty"`
}

// A link holds the messages from one actor to another. One from nobody holds an actor's downs.
type link struct{ from, to actor }

// A step is an [Answer] in the table's numbers.
type step struct {
	answer *Answer
	// failure is the answer's, or says that it sends to no actor. It ends the run.
	failure spec.Findings
	next    stateID
	sends   []send
	// deliveries has the number of each cast that is delivered, or noCast. delivers is the set of them.
	deliveries []int
	delivers   castSet
}

const noCast = -1

type send struct {
	link  linkID
	event eventID
}

// What things cost, in moves. Budgets are counts of these and not times, so that one call always tells one story.
const (
	questionCost = 100
	// bytesPerMove makes large states and bodies cost more.
	bytesPerMove = 4
	restartCost  = 100_000
	stallCost    = 100_000_000
)

// A table is the steps that have been learnt of a workload's actors.
type table struct {
	*roster
	memo    *memo
	promise Promise
	tile    string

	states       []localState
	stateNumbers map[stateKey]stateID
	events       []event
	eventNumbers map[string]eventID
	links        []link
	linkNumbers  map[link]linkID
	// incoming has the links to each actor.
	incoming [][]linkID
	queues   queues

	first      []stateID
	watchers   []actor
	castEvents []eventID
	downEvents map[actor]eventID
	timeout    eventID
	// failedStart, if set, is the failure of a start request. Nothing can then be run.
	failedStart spec.Findings

	// learnt, if set, is told of each new step.
	learnt func(from stateID, s *step)
	// questions counts starts and steps.
	questions int
	// made marks the kinds of move that have been made.
	made      [moveKinds]bool
	setsTimer bool
	// endedRuns is true once a step with a failure has been taken.
	endedRuns bool
	// work is what all that was done with this table has cost.
	work int64
}

type stateKey struct {
	actor actor
	text  string
}

// newTable starts every actor.
func newTable(m *memo, w Workload) (*table, error) {
	r, err := newRoster(w)
	if err != nil {
		return nil, err
	}
	t := &table{
		roster: r, memo: m, promise: m.Promise(), tile: string(mustMarshal(w.Tile)),
		states: make([]localState, 1), stateNumbers: map[stateKey]stateID{}, eventNumbers: map[string]eventID{},
		linkNumbers: map[link]linkID{}, incoming: make([][]linkID, r.actors()), queues: newQueues(),
		downEvents: map[actor]eventID{},
	}
	t.timeout = t.eventOf(eventJSON{Kind: "timeout"}, nobody)
	for _, c := range t.casts {
		t.castEvents = append(t.castEvents, t.eventOf(eventJSON{Kind: "cast", ID: c.id, To: t.ranks(c.to.Members)}, nobody))
	}
	return t, t.start()
}

func (t *table) start() error {
	callers := string(mustMarshal(t.callers()))
	questions := make([]Question, t.actors())
	for a := range questions {
		questions[a] = Question{Rank: t.address(actor(a)), Tile: t.tile, Callers: callers}
	}
	// The first goes alone, so that a handler that cannot start fails once and not once for each actor.
	for _, batch := range [][]Question{questions[:1], questions[1:]} {
		if err := t.memo.learn(batch); err != nil {
			return err
		}
		for _, q := range batch {
			a := t.actorNumbers[q.Rank]
			answer := t.memo.answers[q]
			t.charge(q, answer)
			if answer.Failure != nil {
				t.failedStart = t.blamed(a, "is started", answer.Failure)
				return nil
			}
			t.first = append(t.first, t.stateOf(a, answer.State))
			if answer.Watches {
				t.watchers = append(t.watchers, a)
			}
		}
	}
	return nil
}

// ranks returns the ranks of some members, ascending.
func (t *table) ranks(members []actor) []model.Rank {
	ranks := make([]model.Rank, len(members))
	for i, member := range members {
		ranks[i] = t.names.Rank(member)
	}
	slices.Sort(ranks)
	return ranks
}

func (t *table) stateOf(a actor, text string) stateID {
	id, known := t.stateNumbers[stateKey{a, text}]
	if !known {
		id = stateID(len(t.states))
		t.states = append(t.states, localState{actor: a, text: text})
		t.stateNumbers[stateKey{a, text}] = id
	}
	return id
}

func (t *table) eventOf(e eventJSON, dead actor) eventID {
	text := string(mustMarshal(e))
	id, known := t.eventNumbers[text]
	if !known {
		digest := fnv.New64a()
		_, _ = digest.Write([]byte(text)) // a hash does not fail
		id = eventID(len(t.events))
		t.events = append(t.events, event{text: text, digest: digest.Sum64(), body: string(e.Body), dead: dead})
		t.eventNumbers[text] = id
	}
	return id
}

func (t *table) messageEvent(from actor, body string) eventID {
	return t.eventOf(eventJSON{Kind: "message", From: []byte(t.address(from)), Body: []byte(body)}, nobody)
}

func (t *table) downEvent(dead actor) eventID {
	id, known := t.downEvents[dead]
	if !known {
		id = t.eventOf(eventJSON{Kind: "down", Rank: new(t.names.Rank(dead))}, dead)
		t.downEvents[dead] = id
	}
	return id
}

func (t *table) linkOf(from, to actor) linkID {
	id, known := t.linkNumbers[link{from, to}]
	if !known {
		id = linkID(len(t.links))
		t.links = append(t.links, link{from, to})
		t.linkNumbers[link{from, to}] = id
		t.incoming[to] = append(t.incoming[to], id)
	}
	return id
}

// known returns a step if it has been learnt, and otherwise nil.
func (t *table) known(state stateID, e eventID) *step {
	for _, k := range t.states[state].steps {
		if k.event == e {
			return k.step
		}
	}
	return nil
}

// A stimulus is an event for an actor in some state.
type stimulus struct {
	state stateID
	event eventID
}

func (t *table) question(state stateID, e eventID) Question {
	return Question{Rank: t.address(t.states[state].actor), Tile: t.tile, State: t.states[state].text, Event: t.events[e].text}
}

// learn asks for some steps in one batch.
func (t *table) learn(stimuli []stimulus) error {
	questions := make([]Question, len(stimuli))
	for i, s := range stimuli {
		questions[i] = t.question(s.state, s.event)
	}
	if err := t.memo.learn(questions); err != nil {
		return err
	}
	for i, s := range stimuli {
		if t.known(s.state, s.event) != nil {
			continue
		}
		answer := t.memo.answers[questions[i]]
		t.charge(questions[i], answer)
		learnt := t.stepOf(t.states[s.state].actor, answer)
		t.setsTimer = t.setsTimer || answer.Timer
		t.states[s.state].steps = append(t.states[s.state].steps, knownStep{s.event, learnt})
		if t.learnt != nil && learnt.failure == nil {
			t.learnt(s.state, learnt)
		}
	}
	return nil
}

func (t *table) charge(q Question, answer *Answer) {
	t.questions++
	t.work += questionCost + int64(len(q.State)+len(q.Event))/bytesPerMove
	switch {
	case answer.Failure == nil:
	case answer.Failure[0].Law == spec.ConformTimely:
		t.work += stallCost
	case answer.outOfStep() || answer.Failure[0].Kind == "exit":
		t.work += restartCost
	}
}

func (t *table) stepOf(a actor, answer *Answer) *step {
	s := &step{answer: answer, failure: answer.Failure}
	if s.failure != nil {
		return s
	}
	s.next = t.stateOf(a, answer.State)
	for _, message := range answer.Send {
		to, isActor := t.actorNumbers[message.To]
		if !isActor {
			s.failure = spec.Found(spec.ConformWellFormed, "no actor", "it sends to %s, which is no actor: "+
				"a member is a number, and a caller is its name", words.Clip(message.To, 60))
			return s
		}
		s.sends = append(s.sends, send{t.linkOf(a, to), t.messageEvent(a, message.Body)})
	}
	for _, id := range answer.Deliver {
		number := t.castNumber(id)
		s.deliveries = append(s.deliveries, number)
		if number != noCast {
			s.delivers |= 1 << number
		}
	}
	return s
}

func (t *table) castNumber(id string) int {
	if number, known := t.castNumbers[id]; known {
		return number
	}
	return noCast
}

// blamed says whose failure some findings are, and when it comes.
func (t *table) blamed(a actor, when string, failure spec.Findings) spec.Findings {
	failure = slices.Clone(failure)
	failure[0].Message = fmt.Sprintf("when %s %s, %s", t.names.Name(a), when, failure[0].Message)
	if t.names.IsMember(a) {
		failure[0].Ranks = []model.Rank{t.names.Rank(a)}
	}
	return failure
}

// mostStates names the actor with the most states.
func (t *table) mostStates() string {
	counts := make([]int, t.actors())
	latest := make([]string, t.actors())
	for _, state := range t.states[1:] {
		counts[state.actor]++
		latest[state.actor] = state.text
	}
	most := slices.Index(counts, slices.Max(counts))
	return fmt.Sprintf("%s has the most states, %s, and may be growing without bound: its latest is %s",
		t.names.Name(actor(most)), words.Number(counts[most]), words.Clip(latest[most], 120))
}
