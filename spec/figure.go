package spec

import "github.com/tilecheck/tilecheck/model"

// Figure is what a report needs to draw a counterexample. It is stored with the result, so it holds
// only the neighbourhood of the fault: a few hundred items at most.
type Figure struct {
	// Grid is the members of a schedule, with its steps drawn over them.
	Grid *Grid `json:"grid,omitempty"`
	// Sequence is a run, from first to last, for a sequence diagram.
	Sequence []Moment `json:"sequence,omitempty"`
	// OmittedMoments counts the events of the run that Sequence leaves out, if it is an excerpt.
	OmittedMoments int `json:"omitted_moments,omitempty"`
	// Waits is who waits for whom in a deadlock. OmittedWaits counts those that it leaves out.
	Waits        []Wait `json:"waits,omitempty"`
	OmittedWaits int    `json:"omitted_waits,omitempty"`
	// LongCycle is the length of a cycle of which Waits holds only the start.
	LongCycle int `json:"long_cycle,omitempty"`
	// Offsets is the layouts of a call on layouts: the answer, and then its arguments.
	Offsets []OffsetGrid `json:"offsets,omitempty"`
	// Job is the waits, the ranks and the last calls of a job.
	Job *JobFigure `json:"job,omitempty"`
	// History is porcupine's own page for a history that cannot be ordered.
	History string `json:"history,omitempty"`
}

// Moment is one row of a sequence diagram: something that happens at a rank, or a message from it.
type Moment struct {
	Rank model.Rank `json:"rank"`
	// To, if set, makes the row an arrow from Rank.
	To    *model.Rank `json:"to,omitempty"`
	Label string      `json:"label"`
	// Fault marks the rows where things go wrong.
	Fault bool `json:"fault,omitempty"`
	// Caller and ToCaller name the processes outside a mesh, for which Rank and To are negative.
	Caller   string `json:"caller,omitempty"`
	ToCaller string `json:"to_caller,omitempty"`

	Kind MomentKind `json:"kind,omitempty"`
	// Line is where the file that was checked has the event, from 1.
	Line int `json:"line,omitempty"`
	// Begin and End are the event's times on a shared clock, as far as they are known.
	Begin *int64 `json:"begin,omitempty"`
	End   *int64 `json:"end,omitempty"`
}

// MomentKind sets apart the moments that are not drawn as a plain step or message.
type MomentKind string

// The kinds of moment. Most have none.
const (
	MomentLost    MomentKind = "lost"    // a message that is not received
	MomentCrash   MomentKind = "crash"   // the rank crashes
	MomentGap     MomentKind = "gap"     // it stands for steps that are left out
	MomentFinding MomentKind = "finding" // it is no event, and only states the finding
)

// Wait says that one rank cannot go on until another acts.
type Wait struct {
	Rank  model.Rank `json:"rank"`
	For   model.Rank `json:"for"`
	Label string     `json:"label"`
	// Crashed says that the rank that is waited for has crashed.
	Crashed bool `json:"crashed,omitempty"`
	// Bystander marks a wait that is no part of the cause, and is only held up by it.
	Bystander bool `json:"bystander,omitempty"`
}

// Grid is some or all of a schedule's members, and the steps between those.
type Grid struct {
	Op model.Op `json:"op"`
	// Members and Steps count the whole schedule's, drawn or not.
	Members int     `json:"members"`
	Steps   int     `json:"steps"`
	Cells   []Cell  `json:"cells"`
	Arrows  []Arrow `json:"arrows,omitempty"`
}

// Cell is one rank of a grid. Row and Column are its place among all the members, so a grid of a
// neighbourhood has gaps. Ranks that are not members are in row -1.
type Cell struct {
	Rank   model.Rank `json:"rank"`
	Row    int        `json:"row"`
	Column int        `json:"column"`
	// Entry is set for the root, and for each member that an outside caller sends to.
	Entry bool `json:"entry,omitempty"`
	Mark  Mark `json:"mark,omitempty"`
	// Beyond counts the steps that lead on from it, away from the root, to ranks that are not in the grid.
	Beyond int `json:"beyond,omitempty"`
}

// Mark says what is special about a rank. Where steps lead towards the root, read "sends" for "receives".
type Mark string

// The marks. A live member that is served once has none.
const (
	MarkDown     Mark = "down"
	MarkStranger Mark = "stranger" // it is not a member
	MarkMissed   Mark = "missed"   // it never receives
	MarkTwice    Mark = "twice"    // it receives more often than it should
	MarkCutOff   Mark = "cut-off"  // it receives, but no chain of steps joins it to the root
	MarkBlamed   Mark = "blamed"   // a finding names it for another reason
)

// Arrow is one step of a grid.
type Arrow struct {
	From model.Rank `json:"from"`
	To   model.Rank `json:"to"`
	// Number is the step's place in its list, from 1, or 0 if the steps are in no list.
	Number int  `json:"number,omitempty"`
	Fault  bool `json:"fault,omitempty"`
}
