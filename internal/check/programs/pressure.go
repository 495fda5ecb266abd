package programs

import (
	"maps"
	"slices"
)

// addBackPressure adds the order that comes from a sender's waiting for room. The run must have kept
// within the buffer.
func (o *stepOrder) addBackPressure(buffer int) {
	if !slices.Contains(o.racyRanks(), true) {
		return
	}
	if buffer == 0 {
		o.addHandovers()
		return
	}
	sends, receives := map[wireKey][]stepNo{}, map[wireKey][]stepNo{}
	for _, n := range o.ran {
		if send := o.match[n]; send != noStep {
			key := outLane(o.owner[send], o.stepAt(send)).wireKey
			receives[key] = append(receives[key], n)
		}
		if step := o.stepAt(n); step.Kind.Sends() {
			key := outLane(o.owner[n], step).wireKey
			sends[key] = append(sends[key], n)
		}
	}
	pressure := map[stepNo]stepNo{}
	o.chancePressure = map[stepNo]stepNo{}
	for _, w := range o.realWires {
		sent, received, into := sends[w.wireKey], receives[w.wireKey], pressure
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
func (o *stepOrder) inSequence(steps []stepNo) bool {
	var questions []precedence
	for i := 1; i < len(steps); i++ {
		if !o.inThread(steps[i-1], steps[i]) {
			questions = append(questions, precedence{earlier: steps[i-1], later: steps[i]})
		}
	}
	return len(o.unproven(questions)) == 0
}

// addHandovers ends each send with the last receive of its chain, since a chain runs as one.
func (o *stepOrder) addHandovers() {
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
func (o *stepOrder) asItRan() *stepOrder {
	strict := newStepOrder(o.programRun)
	strict.pressure = maps.Clone(o.pressure)
	maps.Copy(strict.pressure, o.chancePressure)
	return strict
}
