package programs

import (
	"maps"
	"slices"
)

// addBackPressure adds the order that comes from a sender's waiting for room. The run must have kept
// within the buffer.
func (o *happensBefore) addBackPressure(buffer int) {
	if !slices.Contains(o.racyRanks(), true) {
		return
	}
	if buffer == 0 {
		o.addHandovers()
		return
	}
	sends, receives := map[endpoints][]stepNo{}, map[endpoints][]stepNo{}
	for _, n := range o.ran {
		if send := o.match[n]; send != noStep {
			key := sendEnvelope(o.owner[send], o.stepAt(send)).endpoints
			receives[key] = append(receives[key], n)
		}
		if step := o.stepAt(n); step.Kind.Sends() {
			key := sendEnvelope(o.owner[n], step).endpoints
			sends[key] = append(sends[key], n)
		}
	}
	pressure := map[stepNo]stepNo{}
	o.chancePressure = map[stepNo]stepNo{}
	for _, w := range o.connections {
		sent, received, into := sends[w.endpoints], receives[w.endpoints], pressure
		if len(sent) > buffer && (!o.inSequence(sent) || !o.inSequence(received)) {
			into = o.chancePressure
		}
		for i := buffer; i < len(sent); i++ {
			into[sent[i]] = received[i-buffer]
		}
	}
	o.pressure = pressure
}

// inSequence reports whether some steps come in this order in every run.
func (o *happensBefore) inSequence(steps []stepNo) bool {
	var questions []orderQuery
	for i := 1; i < len(steps); i++ {
		if !o.inThread(steps[i-1], steps[i]) {
			questions = append(questions, orderQuery{earlier: steps[i-1], later: steps[i]})
		}
	}
	return len(o.unproven(questions)) == 0
}

// addHandovers ends each send with the last receive of its chain, since a chain runs as one.
func (o *happensBefore) addHandovers() {
	o.handover = map[stepNo]stepNo{}
	for _, n := range slices.Backward(o.ran) {
		if send := o.match[n]; send != noStep {
			last, passesOn := o.handover[n]
			if !passesOn {
				last = n
			}
			o.handover[send] = last
		}
	}
}

// asItRan returns the order in which every sender waits for the receive that made room for it in this run.
// Whatever keeps that order is a possible run, so steps that it leaves unordered really are.
func (o *happensBefore) asItRan() *happensBefore {
	if len(o.chancePressure) == 0 {
		return o
	}
	strict := newHappensBefore(o.scheduler)
	strict.pressure = maps.Clone(o.pressure)
	maps.Copy(strict.pressure, o.chancePressure)
	return strict
}
