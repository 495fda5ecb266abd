package programs

import (
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

type wireKey struct {
	from, to model.Index
	channel  program.Channel
}

// wire is a connection. One whose from is [program.Any] only gathers the real ones, as its feeds.
type wire struct {
	wireKey
	queue []parcel
	sent  int32
	// waiting holds the threads to wake when anything changes at either end.
	waiting []*strand
	// listeners holds the threads that are ready for a rendezvous.
	listeners []*strand
	any       *wire
	feeds     []*wire
	// sender and receiver are the first threads at each end; shared says that there were others.
	sender, receiver *strand
	shared           bool
}

// parcel is a message on its way.
type parcel struct {
	sender  stepNo
	tag     program.Tag
	payload payload
}

// find returns the oldest message with a tag, as its connection and its position there.
func (w *wire) find(tag program.Tag) (*wire, int) {
	for i := range w.queue {
		if w.queue[i].tag == tag {
			return w, i
		}
	}
	for _, feed := range w.feeds {
		if found, i := feed.find(tag); found != nil {
			return found, i
		}
	}
	return nil, 0
}

func (w *wire) take(position int) parcel {
	taken := w.queue[position]
	if len(w.queue) == 1 {
		w.queue = w.queue[:0]
		return taken
	}
	copy(w.queue[1:], w.queue[:position])
	w.queue = w.queue[1:]
	return taken
}
