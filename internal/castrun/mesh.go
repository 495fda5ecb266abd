// Package castrun runs casts on a mesh of goroutine actors, and logs what they do. A cast goes down a tree over
// its slice, each rank delivers each sender's casts in order through a reorder buffer, and replies are joined
// up the reversed tree.
//
// Time passes in ticks. In a tick the actors run at once, each on the messages that have reached it. A seed
// decides how long each message takes and in what order an actor sees them, so a run can be repeated.
package castrun

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// A Mesh is the members, the callers and the network between them. It is not safe for concurrent use.
type Mesh struct {
	log    *castlog.Log
	tiling model.Tiling
	fault  Fault
	random *rand.Rand

	actors   map[castlog.Process]*actor
	inFlight []message
	slices   map[string]*slice
	// knownDead are the members that had crashed when the mesh last settled. Casts are routed around them.
	knownDead map[castlog.Process]bool
	// newlyDead have crashed since then.
	newlyDead []castlog.Process
	// epoch counts the times that the senders have learnt of crashes. Each epoch's sequence numbers start at 0,
	// so that a cast that was lost does not hold up those of the next.
	epoch int
	err   error
}

// New returns a mesh in which nothing has happened. Call [Mesh.Close] to stop its goroutines.
func New(members model.Members, cut model.Tiling, seed uint64, fault Fault) (*Mesh, error) {
	if fault != "" && !slices.Contains(faults(), fault) {
		return nil, fmt.Errorf("%.40q is not a fault of casts, which have %v", fault, faults())
	}
	log, err := castlog.New(castlog.Header{Members: members, Order: castlog.FIFO, Combine: model.Sum})
	if err != nil {
		return nil, err
	}
	log.Begin(&castlog.File{})
	return &Mesh{
		log: log, tiling: cut, fault: fault, random: rand.New(rand.NewPCG(seed, 0)),
		actors: map[castlog.Process]*actor{}, slices: map[string]*slice{}, knownDead: map[castlog.Process]bool{},
	}, nil
}

// Log is what has happened so far.
func (m *Mesh) Log() *castlog.Log { return m.log }

func (m *Mesh) actor(p castlog.Process) *actor {
	if m.actors[p] == nil {
		m.actors[p] = startActor(p, m.fault)
	}
	return m.actors[p]
}

// A slice is a set of destinations, with the tree over those that were live in one epoch.
type slice struct {
	to *castlog.Set
	// children has a key for each rank of the tree, which is empty if none is live.
	children map[castlog.Process][]castlog.Process
	root     castlog.Process
}

func (m *Mesh) sliceOf(request castlog.Request) (castlog.Process, *slice, error) {
	key := fmt.Sprint(m.epoch, castlog.Request{To: request.To})
	if known := m.slices[key]; known != nil {
		sender, _, err := m.log.Resolve(castlog.Request{Sender: request.Sender, To: &model.RankSet{}})
		return sender, known, err
	}
	sender, to, err := m.log.Resolve(request)
	if err != nil {
		return 0, nil, err
	}
	s := &slice{to: to, children: map[castlog.Process][]castlog.Process{}}
	// The tree is over the members' indices, which are dense whatever their ranks are.
	var live model.RankSet
	for _, p := range to.Members {
		if !m.knownDead[p] {
			live.Add(model.Rank(p))
			s.children[p] = nil
		}
	}
	m.slices[key] = s
	if live.Len() == 0 {
		return sender, s, nil
	}
	plan, err := tiling.Jagged(live, m.tiling)
	if err != nil {
		return 0, nil, err
	}
	schedule, err := plan.Schedule()
	if err != nil {
		return 0, nil, err
	}
	s.root = castlog.Process(schedule.Entries[0])
	for _, step := range schedule.Steps {
		from := castlog.Process(step.From)
		s.children[from] = append(s.children[from], castlog.Process(step.To))
	}
	return sender, s, nil
}

// Cast has a sender cast, unless it has crashed. Each sender's casts are named from 0: a/0, a/1.
func (m *Mesh) Cast(request castlog.Request) error {
	sender, s, err := m.sliceOf(request)
	if err != nil {
		return fmt.Errorf("the cast %v: %w", request, err)
	}
	if m.log.Processes[sender].Crashed {
		return nil
	}
	a := m.actor(sender)
	id := m.log.ID(fmt.Appendf(nil, "%s/%d", request.Sender, a.casts))
	if err := m.log.AddCast(castlog.Event{Process: sender, Cast: id}, model.Span{}, s.to, true); err != nil {
		return err
	}
	a.cast(id, s, m.epoch)
	m.collect(a)
	return nil
}

// Crash kills a member. Each message that it has on the way may be lost.
func (m *Mesh) Crash(rank model.Rank) error {
	p, err := m.log.Member(rank)
	if err != nil {
		return err
	}
	m.log.Crash(p)
	m.newlyDead = append(m.newlyDead, p)
	m.inFlight = slices.DeleteFunc(m.inFlight, func(msg message) bool { return msg.from == p && m.random.IntN(2) == 0 })
	return nil
}

// Tick lets some of the messages on the way arrive, and has their actors handle them.
func (m *Mesh) Tick() {
	arriving := m.inFlight
	m.inFlight = nil
	if m.fault == "" {
		m.random.Shuffle(len(arriving), func(i, j int) { arriving[i], arriving[j] = arriving[j], arriving[i] })
	} else {
		// A fault of ordering shows only if casts overtake one another, so all of them do.
		slices.SortStableFunc(arriving, func(a, b message) int { return int(b.cast.id - a.cast.id) })
	}
	inboxes := map[castlog.Process][]message{}
	for _, msg := range arriving {
		switch {
		case m.log.Processes[msg.to].Crashed:
		case m.fault == "" && m.random.IntN(3) == 0:
			m.inFlight = append(m.inFlight, msg)
		default:
			inboxes[msg.to] = append(inboxes[msg.to], msg)
		}
	}
	var handled sync.WaitGroup
	for p, inbox := range inboxes {
		handled.Add(1)
		m.actor(p).mailbox <- batch{inbox, &handled}
	}
	handled.Wait()
	for _, p := range slices.Sorted(maps.Keys(inboxes)) {
		m.collect(m.actors[p])
	}
}

// collect takes what an actor has logged and sent while it is at rest.
func (m *Mesh) collect(a *actor) {
	for _, e := range a.events {
		if err := m.log.Add(e, model.Span{}); err != nil {
			m.err = err
		}
	}
	m.inFlight = append(m.inFlight, a.outbox...)
	a.events = a.events[:0]
	a.outbox = a.outbox[:0]
}

// Settle ticks until no message is on its way, or ctx ends. If members have crashed, the senders then learn of
// that, and fail the casts that still have no result.
func (m *Mesh) Settle(ctx context.Context) {
	for len(m.inFlight) > 0 && ctx.Err() == nil {
		m.Tick()
	}
	if len(m.newlyDead) == 0 || len(m.inFlight) > 0 {
		return
	}
	for _, p := range m.newlyDead {
		m.knownDead[p] = true
	}
	m.newlyDead = nil
	m.epoch++
	for _, p := range slices.Sorted(maps.Keys(m.actors)) {
		if !m.knownDead[p] {
			m.actors[p].giveUp()
			m.collect(m.actors[p])
		}
	}
}

// Close settles the mesh and stops its actors. The log is whole unless ctx has ended.
func (m *Mesh) Close(ctx context.Context) (*castlog.Log, error) {
	m.Settle(ctx)
	for _, a := range m.actors {
		close(a.mailbox)
	}
	m.log.Files[0].Closed = ctx.Err() == nil
	return m.log, m.err
}
