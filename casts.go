package tilecheck

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
)

// CastHeader is what a mesh of actors promises.
type CastHeader struct {
	Members model.Members
	// Order is "none", "fifo", "causal" or "total". Empty means "fifo".
	Order string
	// Combine is how replies make a result. It is needed if a result has a value.
	Combine model.Combine
	// Wrap, if above 0, is the width in bits at which a sum wraps around.
	Wrap int
	// Timed stamps each event with the time at which it is recorded, and has real time checked too. Then record
	// a cast or a reply before sending it.
	Timed bool
}

// A CastRecorder writes a cast log and judges it. It and its processes are safe for concurrent use. Recording
// returns no errors: [CastRecorder.Check] returns the first.
type CastRecorder struct {
	timed bool
	start time.Time

	mutex sync.Mutex
	text  bytes.Buffer
	out   io.Writer
	err   error
}

// NewCastRecorder starts a log, which it keeps in memory. Unless out is nil, each line is also written to it at
// once, for `tilecheck check`.
func NewCastRecorder(header CastHeader, out io.Writer) (*CastRecorder, error) {
	order, err := castlog.ParseOrder(cmp.Or(header.Order, string(castlog.FIFO)))
	if err != nil {
		return nil, err
	}
	h := castlog.Header{Members: header.Members, Order: order, Combine: header.Combine, Wrap: header.Wrap, SharedClock: header.Timed}
	if err := h.Validate(); err != nil {
		return nil, err
	}
	r := &CastRecorder{timed: header.Timed, start: time.Now(), out: out}
	r.write(castfile.NewHeaderLine(h), nil)
	return r, r.err
}

// write adds a line, unless there was an error in making it.
func (r *CastRecorder) write(line any, err error) {
	text, encodeErr := json.Marshal(line)
	text = append(text, '\n')
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = cmp.Or(r.err, err, encodeErr)
	if r.err != nil {
		return
	}
	r.text.Write(text)
	if r.out != nil {
		_, r.err = r.out.Write(text)
	}
}

// Member returns what records a member's events.
func (r *CastRecorder) Member(rank model.Rank) CastProcess { return CastProcess{r, rank} }

// Caller returns what records the events of a process outside the mesh. Its name must not be a number.
func (r *CastRecorder) Caller(name string) CastProcess { return CastProcess{r, name} }

// End says that every process has stopped and nothing is on its way. Without it a log cannot pass.
func (r *CastRecorder) End() { r.write(castfile.EventLine{Event: "end"}, nil) }

// Check judges what has been recorded so far. A violation is in the report; an error means that something
// could not be recorded, or that the log is malformed, as when two casts have one id.
func (r *CastRecorder) Check(ctx context.Context) (reports.Report, error) {
	r.mutex.Lock()
	text := r.text.Bytes() // later lines are only added after these
	err := r.err
	r.mutex.Unlock()
	if err != nil {
		return reports.Report{}, err
	}
	return commands.CheckCasts(ctx, files.Holding(files.Source{Name: "recorded casts", Text: text}))
}

// A CastProcess records the events of one member or caller, in the order of the calls. An id names one cast in
// the whole log. A value is written as encoding/json writes it, and nil is no value.
type CastProcess struct {
	recorder *CastRecorder
	// name is a rank or a caller's name.
	name any
}

func (p CastProcess) record(line castfile.EventLine, id string, value any) {
	line.Rank = p.name
	line.ID = &id
	var err error
	if value != nil {
		line.Value, err = json.Marshal(value)
	}
	if err != nil {
		err = fmt.Errorf("the %s of %q: %w", line.Event, id, err)
	}
	if p.recorder.timed {
		line.Begin = new(time.Since(p.recorder.start).Nanoseconds())
		line.End = line.Begin
	}
	p.recorder.write(line, err)
}

func (p CastProcess) cast(id string, to model.Members, value any, replies bool) {
	ranks := model.Ranks(slices.Collect(model.Group{Members: to}.Live())...)
	p.record(castfile.EventLine{Event: "cast", To: new(ranks.String()), Replies: replies}, id, value)
}

// Cast records a cast to some members.
func (p CastProcess) Cast(id string, to model.Members, value any) { p.cast(id, to, value, false) }

// Call records a cast that is promised a result.
func (p CastProcess) Call(id string, to model.Members, value any) { p.cast(id, to, value, true) }

// Deliver records that a cast is handed to the application.
func (p CastProcess) Deliver(id string, value any) {
	p.record(castfile.EventLine{Event: "deliver"}, id, value)
}

// Reply records this member's own answer to a cast.
func (p CastProcess) Reply(id string, value any) {
	p.record(castfile.EventLine{Event: "reply"}, id, value)
}

// Result records that the sender has all replies, combined.
func (p CastProcess) Result(id string, value any) {
	p.record(castfile.EventLine{Event: "result"}, id, value)
}

// Fail records that the sender has word that a cast failed.
func (p CastProcess) Fail(id string, cause error) {
	text, _ := json.Marshal(fmt.Sprint(cause)) // any text has a JSON form
	p.record(castfile.EventLine{Event: "result", Error: text}, id, nil)
}

// Send records that a cast is passed on. Hops are optional: they only help to say where a cast was lost.
func (p CastProcess) Send(id string, to CastProcess) {
	p.record(castfile.EventLine{Event: "send", Peer: to.name}, id, nil)
}

// Receive records the other end of a hop.
func (p CastProcess) Receive(id string, from CastProcess) {
	p.record(castfile.EventLine{Event: "receive", Peer: from.name}, id, nil)
}

// Crash records that this process died.
func (p CastProcess) Crash() { p.recorder.write(castfile.EventLine{Rank: p.name, Event: "crash"}, nil) }
