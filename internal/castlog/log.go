package castlog

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Process numbers the members, by their index, and after them the callers, as they first appear.
type Process int32

// CastID numbers the ids of casts as they first appear.
type CastID int32

// Ref is a position in [Log.Events]. Of two events of one process, the earlier has the lower Ref.
type Ref int32

// NoEvent is the Ref of an event that the log does not have.
const NoEvent Ref = -1

// Action is what a process does with a cast.
type Action uint8

// The actions. Fail is a result that has an error in place of a value.
const (
	Cast Action = iota
	Deliver
	Reply
	Result
	Fail
	Send
	Receive
)

// Event is one thing that a process did with a cast.
type Event struct {
	// Value is empty where there is none. That of a Fail is the error.
	Value   model.Value
	Process Process
	Cast    CastID
	// Peer is the other end of a Send or a Receive.
	Peer Process
	// Line is where the process's file has the event, or 0.
	Line   int32
	Action Action
}

// Fate is what is known of a process.
type Fate struct {
	// Logs is true once the process has an event or an end of its own. File is then where they are.
	Logs bool
	File *File
	// Ended is true once an end names the process.
	Ended   bool
	Crashed bool
}

// File is one of the files of a log.
type File struct {
	Name string
	// Closed is true if the file has an end that names no process.
	Closed bool
	// Damaged is the first line that should be JSON and is not, or 0. Any event may have been there.
	Damaged int
}

// CastInfo is what is known of an id.
type CastInfo struct {
	Name string
	// Event is the cast itself. If it is NoEvent, To is nil.
	Event Ref
	To    *Set
	// Replies is true if a result was promised.
	Replies bool
}

// A Set is the destinations of some casts. Casts to the same ranks should share one.
type Set struct {
	// Members is ascending.
	Members []Process
}

// Has reports whether a process is a destination.
func (s *Set) Has(p Process) bool {
	if n := len(s.Members); n > 0 && int(s.Members[n-1]-s.Members[0]) == n-1 {
		return s.Members[0] <= p && p <= s.Members[n-1]
	}
	_, found := slices.BinarySearch(s.Members, p)
	return found
}

// Log is the events so far. Read its fields, and change it only through its methods.
type Log struct {
	Header
	Events []Event
	// Spans has the time of each event if the clock is shared, and is otherwise empty.
	Spans     []model.Span
	Casts     []CastInfo
	Processes []Fate
	Files     []*File
	// Skipped counts the lines of the files that are not part of the log.
	Skipped int

	callerNames  []string
	callers      map[string]Process
	ids          map[string]CastID
	destinations int
}

// New returns a log without events. Call [Log.Begin] before adding any.
func New(header Header) (*Log, error) {
	if err := header.Validate(); err != nil {
		return nil, err
	}
	return &Log{
		Header: header, Processes: make([]Fate, header.Members.Len()),
		callers: map[string]Process{}, ids: map[string]CastID{},
	}, nil
}

// Begin says that the events that follow are from a file. A log that is in no file has one without a name.
func (l *Log) Begin(file *File) { l.Files = append(l.Files, file) }

// Member returns the process of a rank.
func (l *Log) Member(rank model.Rank) (Process, error) {
	index, ok := l.Members.IndexOf(rank)
	if !ok {
		return 0, fmt.Errorf("rank %d is not a member", rank)
	}
	return Process(index), nil
}

// Caller returns the process outside the mesh that has a name.
func (l *Log) Caller(name string) Process {
	p, known := l.callers[name]
	if !known {
		p = Process(len(l.Processes))
		l.callers[name] = p
		l.callerNames = append(l.callerNames, name)
		l.Processes = append(l.Processes, Fate{})
	}
	return p
}

// IsMember is false of a caller.
func (l *Log) IsMember(p Process) bool { return int(p) < len(l.Processes)-len(l.callerNames) }

// CallerName is empty for a member.
func (l *Log) CallerName(p Process) string {
	if l.IsMember(p) {
		return ""
	}
	return l.callerNames[int(p)-l.Members.Len()]
}

// Rank returns a member's rank. Callers are numbered from -1 down.
func (l *Log) Rank(p Process) model.Rank {
	if l.IsMember(p) {
		return l.Members.RankAt(model.Index(p))
	}
	return model.Rank(l.Members.Len() - 1 - int(p))
}

// ID returns the number of a cast's id, whether or not the cast has been seen.
func (l *Log) ID(name []byte) CastID {
	id, known := l.ids[string(name)]
	if !known {
		id = CastID(len(l.Casts))
		l.Casts = append(l.Casts, CastInfo{Name: string(name), Event: NoEvent})
		l.ids[l.Casts[id].Name] = id
	}
	return id
}

// NewSet makes a set of destinations from distinct ranks.
func (l *Log) NewSet(ranks iter.Seq[model.Rank]) (*Set, error) {
	var set Set
	for rank := range ranks {
		p, err := l.Member(rank)
		if err != nil {
			return nil, fmt.Errorf("the destination %d is not a member", rank)
		}
		set.Members = append(set.Members, p)
	}
	l.destinations += len(set.Members)
	if l.destinations > maxDestinations {
		return nil, fmt.Errorf("the distinct sets of destinations are past the limit of %s ranks in all",
			words.Limit(maxDestinations))
	}
	slices.Sort(set.Members)
	return &set, nil
}

// AddCast adds an event whose action is Cast.
func (l *Log) AddCast(e Event, span model.Span, to *Set, replies bool) error {
	cast := &l.Casts[e.Cast]
	if cast.Event != NoEvent {
		return fmt.Errorf("two casts have the id %.40q%s", cast.Name, l.firstAt(cast.Event))
	}
	if err := l.Add(e, span); err != nil {
		return err
	}
	*cast = CastInfo{Name: cast.Name, Event: Ref(len(l.Events) - 1), To: to, Replies: replies}
	return nil
}

func (l *Log) firstAt(ref Ref) string {
	if where := l.Where(ref); where != "" {
		return "; the first is at " + where
	}
	return ""
}

// Add adds the next event of a process. For a cast, call [Log.AddCast].
func (l *Log) Add(e Event, span model.Span) error {
	switch {
	case len(l.Events) == maxEvents:
		return fmt.Errorf("the log is past the limit of %s events", words.Limit(maxEvents))
	case l.Processes[e.Process].Ended:
		return fmt.Errorf("%s acts after its end; a log holds one run", l.Name(e.Process))
	case span.Earliest() > span.Latest():
		return fmt.Errorf("the event ends at %d, before it begins at %d", span.End, span.Begin)
	case e.Action == Result && l.Combine == "":
		return errors.New(`a result has a value, so the header needs "combine": sum, min, max or append`)
	case e.Action == Reply:
		if err := l.checkReply(e.Value); err != nil {
			return err
		}
	}
	if err := l.act(e.Process); err != nil {
		return err
	}
	l.Events = append(doubled(l.Events), e)
	if l.SharedClock {
		l.Spans = append(doubled(l.Spans), span)
	}
	return nil
}

// doubled makes room for one more item. It copies less than append, which grows a long slice by a quarter.
func doubled[T any](items []T) []T {
	if len(items) < cap(items) {
		return items
	}
	return slices.Grow(items, len(items))
}

func (l *Log) act(p Process) error {
	fate := &l.Processes[p]
	file := l.Files[len(l.Files)-1]
	if fate.Logs && fate.File != file {
		return fmt.Errorf("%s also acts in %s, but one process's events must be in one file", l.Name(p), fate.File.Name)
	}
	fate.Logs = true
	fate.File = file
	return nil
}

// End says that a process's log is whole.
func (l *Log) End(p Process) error {
	l.Processes[p].Ended = true
	return l.act(p)
}

// Crash says that a process died.
func (l *Log) Crash(p Process) { l.Processes[p].Crashed = true }

// AllWhole reports whether every file says that all logs are whole, so that no caller's log is missing either.
func (l *Log) AllWhole() bool {
	return len(l.Files) > 0 && !slices.ContainsFunc(l.Files, func(f *File) bool { return !f.Closed || f.Damaged > 0 })
}

// Damaged reports whether events may be missing from the middle of a process's log.
func (l *Log) Damaged(p Process) bool { return l.Processes[p].Logs && l.Processes[p].File.Damaged > 0 }

// Name is "rank 3", or a caller's own name.
func (l *Log) Name(p Process) string {
	if l.IsMember(p) {
		return fmt.Sprint("rank ", l.Rank(p))
	}
	return words.Clip(l.CallerName(p), 60)
}

// Where is "line 3" in a log of one file, "logs/0.jsonl:3" in one of several, and empty in one of none.
func (l *Log) Where(ref Ref) string {
	switch e := l.Events[ref]; {
	case e.Line == 0:
		return ""
	case len(l.Files) == 1:
		return fmt.Sprint("line ", e.Line)
	default:
		return fmt.Sprintf("%s:%d", l.Processes[e.Process].File.Name, e.Line)
	}
}
