package heap

import (
	"testing"

	"github.com/tilecheck/tilecheck/tiletest"
)

func TestRoute(t *testing.T) { tiletest.TestRouter(t, Route) }

func FuzzRoute(f *testing.F) { tiletest.FuzzRouter(f, Route) }

func TestThirds(t *testing.T) { tiletest.TestTiling(t, Thirds{}) }

func FuzzThirds(f *testing.F) { tiletest.FuzzTiling(f, Thirds{}) }
