package tiletest

import (
	"errors"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// An Algorithm writes every rank's program for a call, whose members are the ranks from 0. It may give the
// program's call another Count, if it chooses how to cut the data, but may change nothing else. InPlace says that
// input and output will overlap, as [program.Program.SetInPlace] has them. For a call that it is not meant for,
// it returns [errors.ErrUnsupported]. Any other error, a panic or a minute without an answer is a failure.
type Algorithm func(call model.Call, inPlace bool) (*program.Program, error)

// InPlace has [TestAlgorithm] also ask for programs whose input and output overlap.
func InPlace() Option { return declaring("in_place", true) }

// Uneven has [TestAlgorithm] also ask for calls whose blocks differ in length.
func Uneven() Option { return declaring("uneven", true) }

// Operator is what an algorithm may assume of the operator. Without it, that is [spec.Float].
func Operator(operator spec.Operator) Option { return declaring("operator", operator.String()) }

// Buffer is how many messages an algorithm's connections hold, with 0 for a rendezvous. Without it there is no bound.
func Buffer(messages int) Option { return declaring("buffer", messages) }

// Rounds runs each of an algorithm's programs that many times back to back, with the same scratch and flags.
func Rounds(rounds int) Option { return declaring("rounds", rounds) }

func declaring(key string, value any) Option {
	return func(s *settings) { (*s.algorithm)[key] = value }
}

// TestAlgorithm holds an algorithm for one collective to the laws of programs and of data: at every size up to 40
// and some up to 129, with several roots and counts. A failure is shrunk to the fewest ranks.
func TestAlgorithm(t testing.TB, op model.Op, algorithm Algorithm, options ...Option) {
	t.Helper()
	s := settingsOf(options)
	hello := *s.algorithm
	hello["name"] = "algorithm"
	hello["requests"] = []string{"program"}
	hello["ops"] = []model.Op{op}
	hello["max_members"] = s.maxMembers
	handler := func(r conformance.Request) (conformance.Answer, error) {
		if r.Type == "hello" {
			return hello, nil
		}
		return algorithm.answer(r)
	}
	conform(t, handler, conformance.Options{Options: sweep.Options{Seed: s.seed}, Timeout: time.Minute})
}

func (a Algorithm) answer(r conformance.Request) (conformance.Answer, error) {
	call, err := r.Call()
	if err != nil {
		return nil, err
	}
	p, err := a(call, *r.InPlace)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return conformance.Answer{"unsupported": true}, nil
	case err != nil:
		return nil, err
	case p == nil:
		return nil, errors.New("the algorithm returns neither a program nor an error")
	}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	return conformance.Programmed(p)
}
