package linearizability

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// The kinds of finding.
const (
	// TooEarly is an operation that ends before one begins that it must follow. No other checker sees it.
	TooEarly spec.Kind = "too-early"
	// Illegal is an operation that no order makes legal, or something outstanding at the close.
	Illegal spec.Kind = "illegal"
	// Unknown is a history that could not be decided.
	Unknown spec.Kind = "unknown"
)

// Laws lists the models that speak of a collective: that of its calls, then that of its links.
func Laws(op model.Op) []spec.Law {
	if ledger.IsCast(op) {
		return []spec.Law{spec.LinearLog, spec.LinearLink}
	}
	return []spec.Law{spec.LinearRound, spec.LinearLink}
}

// Check checks the histories of a trace, whose group must be valid. An event without times may have
// happened at any moment. Of a trace that is not closed it checks what is there, and is unsure of the
// rest. For each law that is violated it draws the failures as a sequence, and the first as porcupine's page.
func Check(ctx context.Context, t model.Trace) (spec.Findings, map[spec.Law]*spec.Figure) {
	c := checker{Ledger: ledger.New(t), ctx: ctx, pages: map[spec.Law]string{}, budget: searchBudget}
	if ledger.IsCast(t.Op) {
		c.checkLogs()
	} else {
		c.checkRounds()
	}
	for _, link := range c.Links {
		c.checkLink(link)
	}
	for _, law := range Laws(t.Op) {
		if ctx.Err() != nil {
			c.unsure(law, fmt.Sprintf("%v before every history was checked", context.Cause(ctx)))
		} else if !t.Closed {
			c.unsure(law, "the trace may be cut short, so its histories cannot be closed")
		}
	}
	return c.findings, c.figures()
}

type checker struct {
	*ledger.Ledger
	ctx      context.Context
	findings spec.Findings
	// pages has porcupine's page for each law that is violated.
	pages map[spec.Law]string
	// budget is what is left for searches, which all histories share.
	budget int
}

func (c *checker) unsure(law spec.Law, message string) {
	c.findings.Add(spec.Finding{Law: law, Kind: Unknown, Message: message, Unsure: true})
}

// judge checks a history whose order is the only one that can be legal.
func (c *checker) judge(h history) {
	if c.ctx.Err() == nil && !h.linearizable() {
		c.blame(h)
	}
}

func (c *checker) blame(h history) {
	f := h.firstFault()
	finding, events := spec.Finding{Law: h.law, Kind: Illegal}, []ledger.Ref{}
	for _, op := range []operation{h.ops[f.at], f.after} {
		if op.event != ledger.None {
			events, finding.Ranks = append(events, op.event), append(finding.Ranks, c.At(op.event).Rank)
		}
	}
	finding.Places = c.Places(events...)
	if f.after.event != ledger.None {
		finding.Kind = TooEarly
	}
	// A fault of timing is the better picture, since the laws of a trace draw the others.
	timingShown := slices.ContainsFunc(c.findings, func(f spec.Finding) bool { return f.Law == h.law && f.Kind == TooEarly })
	if c.pages[h.law] == "" || finding.Kind == TooEarly && !timingShown {
		c.pages[h.law] = c.page(h, f)
	}
	c.findings.AddFunc(finding, func() string { return h.name + ": " + c.explain(h, f) })
}

// figures draws each law's faults of timing, or its other faults if it has none of those.
func (c *checker) figures() map[spec.Law]*spec.Figure {
	figures := map[spec.Law]*spec.Figure{}
	for law, page := range c.pages {
		events := map[spec.Kind][]ledger.Ref{}
		for _, finding := range c.findings.Against(law) {
			for _, place := range finding.Places {
				events[finding.Kind] = append(events[finding.Kind], ledger.Ref(*place.Event))
			}
		}
		faults := events[TooEarly]
		if faults == nil {
			faults = events[Illegal]
		}
		figures[law] = c.Figure(faults, faults)
		figures[law].History = page
	}
	return figures
}

func (c *checker) explain(h history, f fault) string {
	op := h.ops[f.at]
	switch {
	case f.after.event != ledger.None:
		why := "that must come first"
		if c.At(op.event).Action == model.Receive && c.At(f.after.event).Action == model.Receive {
			why = `that was sent first (if links may reorder, put "links": "unordered" in the header)`
		}
		return fmt.Sprintf("%s%s, before %s%s, but %s", c.Tell(op.event), ledger.Times(c.At(op.event).Span),
			c.Tell(f.after.event), ledger.Times(c.At(f.after.event).Span), why)
	case op.role == closing:
		return h.outstanding
	}
	return c.Tell(op.event) + ", which is legal at no point of the history"
}
