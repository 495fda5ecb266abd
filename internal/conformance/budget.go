package conformance

// A stream is given up once it has cost this much, so that the other streams still get their turn.
const (
	maxStreamLosses   = 40
	maxStreamStalls   = 3
	maxUnlawfulLosses = 5
)

// streamBudget holds what each stream of requests has cost, by its name.
type streamBudget map[string]cost

// cost counts the requests that lost the peer, and the timeouts.
type cost struct{ losses, stalls int }

func (b streamBudget) charge(o outcome, stalls int) {
	stream := o.Request.stream()
	spent := b[stream]
	spent.stalls += stalls
	if o.Lost {
		spent.losses++
	}
	b[stream] = spent
}

func (c cost) exceedsUnlawful() bool { return c.losses >= maxUnlawfulLosses || c.stalls > 0 }

// exceedsLawful sets no limit on losses for a run with known failures, which must be able to pass.
func (c cost) exceedsLawful(knownFailures bool) bool {
	return c.stalls >= maxStreamStalls || c.losses >= maxStreamLosses && !knownFailures
}
