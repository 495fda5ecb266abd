package spec

import "github.com/tilecheck/tilecheck/model"

// JobFigure is the picture of a job that hangs, or whose ranks disagree.
type JobFigure struct {
	// Boxes and Arrows are the wait graph, in which the ranks that do the same are one box.
	Boxes  []JobBox   `json:"boxes,omitempty"`
	Arrows []JobArrow `json:"arrows,omitempty"`
	// Ranks is the size of the world. Cells has a role for each PerCell ranks in turn: the gravest among them.
	Ranks   int       `json:"ranks"`
	PerCell int       `json:"per_cell"`
	Cells   []JobRole `json:"cells"`
	// Logs has the last calls of a culprit, and then those of some peers.
	Logs []JobLog `json:"logs,omitempty"`
}

// JobRole is a rank's part in a hang. A rank that has none has the empty role.
type JobRole string

// The roles, gravest first.
const (
	JobCulprit JobRole = "culprit"
	JobNoLog   JobRole = "no-log"
	JobWaiting JobRole = "waiting"
)

// JobBox is some ranks of a wait graph. Causes are in row 0, and those that wait for them below.
type JobBox struct {
	Role   JobRole  `json:"role,omitempty"`
	Row    int      `json:"row"`
	Column int      `json:"column"`
	Lines  []string `json:"lines"`
}

// JobArrow says that one box waits for another. Both are positions in [JobFigure.Boxes].
type JobArrow struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// JobLog is some calls of one rank, oldest first.
type JobLog struct {
	Rank  model.Rank `json:"rank"`
	Role  JobRole    `json:"role,omitempty"`
	Calls []JobCall  `json:"calls"`
}

// JobCall is one call of a [JobLog].
type JobCall struct {
	Name string `json:"name"`
	// Details is the call's size, type and state, as far as they were recorded.
	Details string `json:"details,omitempty"`
	Source  string `json:"source,omitempty"`
	// Frames is the stack, innermost first.
	Frames []string `json:"frames,omitempty"`
	// Fault marks the call that the finding speaks of.
	Fault bool `json:"fault,omitempty"`
}
