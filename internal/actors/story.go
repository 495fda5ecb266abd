package actors

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	// wholeStory is the most moments that a figure holds.
	wholeStory = 40
	// These bound the user's own text in a moment.
	bodyShown    = 160
	valueShown   = 60
	changesShown = 4
	namesShown   = 6
)

// tell makes a witness's run, and returns what is wrong with it and its story.
func (found witness) tell() (spec.Findings, []spec.Moment) {
	w := found.world
	w.undo(w.origin)
	defer w.undo(w.origin)
	var moments []spec.Moment
	for _, m := range found.run {
		moment := w.moment(m)
		w.do(m)
		moment.Fault = m.kind.isFault() || m.kind == lose || w.breaks(found.law)
		moments = append(moments, moment)
	}
	if !found.deadEnd {
		findings := w.findings(found.law, "")
		return findings, abridge(moments, findings)
	}
	w.judgeDeadEnd()
	suffix := ": nothing more can happen"
	if found.loops {
		suffix = ": the same steps go round for ever"
	}
	findings := w.findings(found.law, suffix)
	blamed := w.violations[slices.IndexFunc(w.violations, func(v violation) bool { return v.law() == found.law })].actor
	last := w.momentAt(blamed, w.names.Name(blamed)+" has crashed")
	if w.isLive(blamed) {
		last.Label = w.names.Name(blamed) + " is left in the state " + words.Clip(w.states[w.stateAt(blamed)].text, bodyShown)
	}
	last.Fault = true
	if found.loops {
		moments = append(moments, w.loop()...)
	}
	return findings, abridge(append(moments, last), findings)
}

// loop tells the steps of a dead end until a state comes again. All of them have been learnt.
func (w *world) loop() (moments []spec.Moment) {
	defer w.undo(w.mark())
	for visited := map[fingerprint]bool{}; !visited[w.fingerprint] && len(moments) < wholeStory/2; {
		visited[w.fingerprint] = true
		m := w.ordinaryMoves(nil)[0]
		moment := w.moment(m)
		moment.Label += " (for ever)"
		moments = append(moments, moment)
		w.do(m)
	}
	return moments
}

func (w *world) momentAt(a actor, label string) spec.Moment {
	return spec.Moment{Rank: w.names.Rank(a), Caller: words.Clip(w.names.CallerName(a), 20), Label: label}
}

// moment puts a move into words, before it is made.
func (w *world) moment(m move) spec.Moment {
	name := w.names.Name(m.actor)
	switch m.kind {
	case makeCast:
		c := w.casts[w.nextCast(m.actor)]
		to := words.Clip(model.Ranks(w.ranks(c.to.Members)...).String(), valueShown)
		return w.momentAt(m.actor, fmt.Sprintf("%s casts %s to %s%s", name, words.Clip(c.id, valueShown), to, w.effects(m, "it")))
	case hearDown:
		return w.momentAt(m.actor, fmt.Sprintf("%s hears that %s is down%s", name, w.names.Name(w.events[m.event].dead), w.effects(m, "it")))
	case timeOut:
		return w.momentAt(m.actor, name+" times out"+w.effects(m, "it"))
	case earlyTimeout:
		return w.momentAt(m.actor, name+" times out early"+w.effects(m, "it"))
	case crash:
		moment := w.momentAt(m.actor, name+" crashes")
		moment.Kind = spec.MomentCrash
		return moment
	}
	from := w.links[m.link].from
	label := fmt.Sprintf("%s → %s: %s", w.names.Name(from), name, words.Clip(w.events[m.event].body, bodyShown))
	switch {
	case m.kind == lose && !w.Unordered && w.queues.nodes[w.queueOn(m.link)].rest != emptyQueue:
		label += " and all behind it are lost in the crash"
	case m.kind == lose:
		label += " is lost in the crash"
	case m.kind == drop:
		label += " is dropped"
	case m.kind == duplicate:
		label += " arrives, and a copy stays on its way" + w.effects(m, name)
	default:
		label += " arrives" + w.effects(m, name)
	}
	moment := w.momentAt(from, label)
	if m.kind == lose || m.kind == drop {
		moment.Kind = spec.MomentLost
	}
	moment.To = new(w.names.Rank(m.actor))
	moment.ToCaller = words.Clip(w.names.CallerName(m.actor), 20)
	return moment
}

// effects is the end of a sentence, which says what the step of a move does and what it changes in the state.
func (w *world) effects(m move, subject string) string {
	s := w.stepOfMove(m)
	if s.failure != nil {
		return ""
	}
	var actions, receivers []string
	for _, id := range s.answer.Deliver {
		actions = append(actions, "delivers "+words.Clip(id, valueShown))
	}
	for _, message := range s.sends {
		receivers = append(receivers, w.names.Name(w.links[message.link].to))
	}
	if len(receivers) > 0 {
		actions = append(actions, "sends to "+words.List(receivers[:min(len(receivers), namesShown)], len(receivers)))
	}
	for _, result := range s.answer.Results {
		actions = append(actions, result.told())
	}
	switch running := w.timerRuns(m.actor); {
	case s.answer.Timer && !running:
		actions = append(actions, "starts its timer")
	case !s.answer.Timer && running:
		actions = append(actions, "stops its timer")
	}
	var text string
	if len(actions) > 0 {
		text = fmt.Sprintf("; %s %s", subject, strings.Join(actions, ", "))
	}
	changed := changes("state", w.states[w.stateAt(m.actor)].text, s.answer.State)
	if len(changed) > changesShown {
		changed = append(changed[:changesShown], fmt.Sprintf("and %d more", len(changed)-changesShown))
	}
	if len(changed) > 0 {
		text += " [" + strings.Join(changed, "; ") + "]"
	}
	return text
}

// changes lists how one canonical JSON value differs from another, key by key. An empty value is one that is absent.
func changes(path, before, after string) (list []string) {
	var old, now map[string]json.RawMessage
	switch {
	case before == after:
		return nil
	case after == "":
		return []string{path + " removed"}
	case before == "":
		return []string{path + " = " + words.Clip(after, valueShown)}
	case before[0] != '{' || after[0] != '{' || json.Unmarshal([]byte(before), &old) != nil || json.Unmarshal([]byte(after), &now) != nil:
		return []string{fmt.Sprintf("%s: %s → %s", path, words.Clip(before, valueShown), words.Clip(after, valueShown))}
	}
	either := maps.Clone(old)
	maps.Copy(either, now)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		inner := strings.TrimPrefix(path+"."+words.Clip(key, valueShown), "state.")
		list = append(list, changes(inner, string(old[key]), string(now[key]))...)
	}
	return list
}

// abridge keeps, of a long story, the faults, what callers do first, and the last moments at the ranks that are
// blamed or struck.
func abridge(moments []spec.Moment, findings spec.Findings) (story []spec.Moment) {
	if len(moments) <= wholeStory {
		return moments
	}
	kept := make([]bool, len(moments))
	ranks := slices.Clone(findings[0].Ranks)
	room := wholeStory / 2
	for i, moment := range moments {
		if moment.Fault && (room > wholeStory/4 || i == len(moments)-1) {
			kept[i] = true
			room--
			ranks = append(ranks, moment.Rank)
		}
	}
	for i, moment := range moments {
		if room > wholeStory/4 && !kept[i] && moment.Caller != "" {
			kept[i] = true
			room--
		}
	}
	for i, moment := range slices.Backward(moments) {
		if room > 0 && !kept[i] && (slices.Contains(ranks, moment.Rank) || moment.To != nil && slices.Contains(ranks, *moment.To)) {
			kept[i] = true
			room--
		}
	}
	kept = append(kept, true) // this ends the last gap
	for i := 0; i < len(moments); {
		moment := moments[i]
		gap := slices.Index(kept[i:], true)
		if gap > 1 {
			name := moment.Caller
			if name == "" {
				name = fmt.Sprint("rank ", moment.Rank)
			}
			label := fmt.Sprintf("%s and others take %s, not shown", name, words.Count(gap, "step"))
			moment = spec.Moment{Rank: moment.Rank, Caller: moment.Caller, Label: label, Kind: spec.MomentGap}
		}
		story = append(story, moment)
		i += max(1, gap)
	}
	return story
}
