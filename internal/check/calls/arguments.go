package calls

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// caller is one member in one call.
type caller struct {
	rank   model.Rank
	number int
	model.Arguments
}

func (c caller) String() string { return fmt.Sprintf("rank %d's call %d (%s)", c.rank, c.number, c.Op) }

// callEnd is a buffer that matters to a call.
type callEnd struct {
	*caller
	model.Side
	member model.Index
	verb   string
	// blocked says that it holds one block for each member.
	blocked bool
}

// amount returns how many elements the end has for, or expects from, a member.
func (e callEnd) amount(peer model.Index) int64 {
	switch {
	case e.Counts == nil:
		return e.Count
	case e.blocked:
		return e.Counts[peer]
	}
	return e.Counts[e.member]
}

// callMeeting is all the members of one call, in order.
type callMeeting struct {
	callers  []caller
	findings *spec.Findings
}

func (m callMeeting) blame(law spec.Law, kind spec.Kind, ranks []model.Rank, format string, args ...any) {
	m.findings.AddFunc(spec.Finding{Law: law, Kind: kind, Ranks: slices.Compact(ranks)},
		func() string { return fmt.Sprintf(format, args...) })
}

func (m callMeeting) check() {
	if !m.paired() && !m.sameCall() || m.callers[0].Op == model.OpBarrier {
		return
	}
	senders, receivers := m.ends()
	ends, sound := slices.Concat(senders, receivers), true
	for _, end := range ends {
		sound = m.checkCounts(end) && sound
	}
	if !sound {
		return
	}
	exchange := collective.Of(m.callers[0].Op).Lengths
	if !exchange {
		m.checkAmounts(senders, receivers)
	}
	m.checkTypes(ends, exchange)
	for _, end := range senders {
		m.checkWidth(end)
	}
	for _, end := range receivers {
		if exchange {
			end.Counts = learntCounts(senders, end.member)
		}
		m.checkWidth(end)
		m.checkOverlap(end)
	}
}

// paired reports whether the callers are a send and its receive.
func (m callMeeting) paired() bool { return m.callers[0].Op == model.OpSend }

func (m callMeeting) sameCall() bool {
	first := m.callers[0]
	for _, c := range m.callers {
		_, rootIsMember := c.Members.IndexOf(c.Root)
		switch pair := []model.Rank{c.rank, first.rank}; {
		case c.Op != first.Op:
			m.blame(spec.CallSequence, "other-call", pair, "%v meets %v", c, first)
		case c.Op.Rooted() && !rootIsMember:
			m.blame(spec.CallSequence, "other-root", pair[:1], "%v has root %d, which is not a member", c, c.Root)
		case c.Op.Rooted() && c.Root != first.Root:
			m.blame(spec.CallSequence, "other-root", pair, "%v has root %d, but %v has root %d", c, c.Root, first, first.Root)
		default:
			continue
		}
		return false
	}
	return true
}

// ends returns the buffers that matter. Every sender has an amount for every receiver.
func (m callMeeting) ends() (senders, receivers []callEnd) {
	if m.paired() {
		from, to := &m.callers[0], &m.callers[1]
		return []callEnd{{from, from.Send, 0, "sends", false}}, []callEnd{{to, to.Receive, 1, "receives", false}}
	}
	for i := range m.callers {
		c := &m.callers[i]
		row, isRoot := collective.Of(c.Op), c.rank == c.Root
		if row.Input.IsAt(isRoot) {
			senders = append(senders, callEnd{c, c.Send, model.Index(i), "sends", row.Input.PerMember()})
		}
		if row.Output.IsAt(isRoot) && (!isRoot || !row.OneBuffer()) {
			receivers = append(receivers, callEnd{c, c.Receive, model.Index(i), "receives", row.Output.PerMember()})
		}
	}
	return senders, receivers
}

// checkCounts reports whether an end has the right number of counts and offsets. None may be negative.
func (m callMeeting) checkCounts(end callEnd) bool {
	self := []model.Rank{end.rank}
	for _, list := range []struct {
		noun    string
		numbers []int64
	}{{"count", end.Counts}, {"offset", end.Offsets}} {
		if list.numbers != nil && len(list.numbers) != len(m.callers) {
			m.blame(spec.CallCounts, "wrong-length", self, "%v %s with %s, but has %s", end.caller, end.verb,
				words.Count(len(list.numbers), list.noun), words.Count(len(m.callers), "member"))
			return false
		}
		if i := slices.IndexFunc(list.numbers, func(n int64) bool { return n < 0 }); i >= 0 {
			m.blame(spec.CallCounts, "negative", self, "%v %s with the %s %d for rank %d", end.caller, end.verb,
				list.noun, list.numbers[i], m.callers[i].rank)
		}
	}
	if end.Counts == nil && end.Count < 0 {
		m.blame(spec.CallCounts, "negative", self, "%v %s with the count %d", end.caller, end.verb, end.Count)
	}
	return true
}

// learntCounts returns the counts that the first phase of an exchange tells a receiver.
func learntCounts(senders []callEnd, receiver model.Index) []int64 {
	counts := make([]int64, len(senders))
	for from, sender := range senders {
		counts[from] = sender.amount(receiver)
	}
	return counts
}

// checkAmounts compares each sender with each receiver, but lets one end stand for all that have a single count.
func (m callMeeting) checkAmounts(senders, receivers []callEnd) {
	var distinct []callEnd
	plain := false
	for _, end := range receivers {
		if end.Counts != nil || !plain {
			distinct = append(distinct, end)
		}
		plain = plain || end.Counts == nil
	}
	plain = false
	for _, from := range senders {
		against := receivers
		if from.Counts == nil && plain {
			against = distinct
		}
		plain = plain || from.Counts == nil
		for _, to := range against {
			if sent, expected := from.amount(to.member), to.amount(from.member); sent != expected {
				m.blame(spec.CallCounts, "mismatch", []model.Rank{from.rank, to.rank},
					"%v has %s for rank %d, which expects %s",
					from.caller, words.Count(sent, "element"), to.rank, words.Number(expected))
			}
		}
	}
}

// checkTypes skips an empty buffer, except in an exchange, where a receiver cannot know that it is.
func (m callMeeting) checkTypes(ends []callEnd, exchange bool) {
	ends = slices.DeleteFunc(ends, func(end callEnd) bool { return !exchange && m.total(end).Sign() == 0 })
	for _, aspect := range []struct {
		kind spec.Kind
		of   func(model.ElementType) string
	}{
		{"type", func(t model.ElementType) string { return strings.ToLower(t.Name) }},
		{"width", func(t model.ElementType) string { return strings.TrimPrefix(strconv.Itoa(t.Width), "0") }},
		{"byte-order", func(t model.ElementType) string { return t.Order }},
	} {
		var first *callEnd
		for i, end := range ends {
			switch stated := aspect.of(end.Type); {
			case stated == "":
			case first == nil:
				first = &ends[i]
			case stated != aspect.of(first.Type):
				m.blame(spec.CallTypes, aspect.kind, []model.Rank{end.rank, first.rank},
					"%v %s elements of %s %.40s, but rank %d %s %.40s", end.caller, end.verb,
					strings.ReplaceAll(string(aspect.kind), "-", " "), stated, first.rank, first.verb, aspect.of(first.Type))
			}
		}
	}
}

// total returns the elements in an end's whole buffer.
func (m callMeeting) total(end callEnd) *big.Int {
	total := big.NewInt(end.amount(0))
	switch {
	case !end.blocked:
	case end.Counts == nil:
		total.Mul(total, big.NewInt(int64(len(m.callers))))
	default:
		for _, count := range end.Counts[1:] {
			total.Add(total, big.NewInt(count))
		}
	}
	return total
}

func (m callMeeting) checkWidth(end callEnd) {
	bits, self := cmp.Or(end.IndexBits, 64), []model.Rank{end.rank}
	if total := m.total(end); total.Sign() > 0 && total.BitLen() >= bits {
		m.blame(spec.CallWidth, "total", self, "%v %s %v elements in all, which a signed %d-bit integer cannot hold",
			end.caller, end.verb, total, bits)
	}
	for i, offset := range end.Offsets {
		if end.blocked && offset > 0 && big.NewInt(offset).BitLen() >= bits {
			m.blame(spec.CallWidth, "offset", self, "%v %s at offset %d for rank %d, which a signed %d-bit integer cannot hold",
				end.caller, end.verb, offset, m.callers[i].rank, bits)
		}
	}
}

func (m callMeeting) checkOverlap(end callEnd) {
	var blocks []model.Index
	for peer := range model.Index(len(end.Offsets)) {
		if end.blocked && end.amount(peer) > 0 && end.Offsets[peer] >= 0 {
			blocks = append(blocks, peer)
		}
	}
	slices.SortStableFunc(blocks, func(a, b model.Index) int { return cmp.Compare(end.Offsets[a], end.Offsets[b]) })
	for i := 1; i < len(blocks); i++ {
		if a, b := blocks[i-1], blocks[i]; end.Offsets[b]-end.Offsets[a] < end.amount(a) {
			m.blame(spec.CallOverlap, "overlap", []model.Rank{end.rank},
				"%v receives from both rank %d and rank %d into element %d",
				end.caller, m.callers[a].rank, m.callers[b].rank, end.Offsets[b])
		}
	}
}
