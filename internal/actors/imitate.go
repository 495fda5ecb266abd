package actors

import "context"

// imitate makes a run like a witness's in the world of a smaller workload, and then goes on without faults. It
// returns the run if that breaks the same law. A rare order of events is much likelier to come again in this way
// than by chance.
func (w *world) imitate(ctx context.Context, original witness) []witness {
	defer w.undo(w.origin)
	found := witness{world: w, law: original.law}
	left := original.run
	var ordinary []move
	for len(found.run) < 2*len(original.run)+cutOffSlack && ctx.Err() == nil {
		var m move
		possible := false
		for ; len(left) > 0 && !possible; left = left[1:] {
			m, possible = w.counterpart(original.world, left[0])
		}
		if !possible {
			ordinary = w.ordinaryMoves(ordinary[:0])
			if len(ordinary) == 0 {
				w.judgeDeadEnd()
				found.deadEnd = true
				break
			}
			m = ordinary[0]
		}
		if w.prepare(m) != nil {
			return nil
		}
		found.run = append(found.run, m)
		if !w.do(m) || w.breaks(found.law) {
			break
		}
	}
	if len(found.run) == 0 || !w.breaks(found.law) {
		return nil
	}
	return []witness{found}
}

// counterpart returns the move that is like one of another world, and whether it is possible now.
func (w *world) counterpart(other *world, m move) (like move, possible bool) {
	like = move{kind: m.kind, actor: w.standIn(other, m.actor)}
	if like.actor == nobody {
		return like, false
	}
	switch {
	case m.kind == makeCast:
		number := w.nextCast(like.actor)
		if number == noCast {
			return like, false
		}
		like.event = w.castEvents[number]
	case m.kind == timeOut || m.kind == earlyTimeout:
		like.event = w.timeout
	case m.kind.usesLink():
		from := w.standIn(other, other.links[m.link].from)
		l, exists := w.linkNumbers[link{from, like.actor}]
		if !exists || w.queueOn(l) == emptyQueue || (from == nobody) != (m.kind == hearDown) {
			return like, false
		}
		like.link = l
		like.event = w.queues.nodes[w.queueOn(l)].head
	}
	return like, w.isPossible(like)
}

// standIn returns the actor that plays one of another world, or nobody. Members wrap around.
func (w *world) standIn(other *world, a actor) actor {
	if a == nobody {
		return nobody
	}
	if other.names.IsMember(a) {
		return a % actor(w.Tile.Len())
	}
	if same, exists := w.actorNumbers[other.address(a)]; exists {
		return same
	}
	return nobody
}
