import itertools
import sys

import pytest

import tilecheck


def chain(tile, down):
    live = [rank for rank in tile if rank not in down]
    return (live[0] if live else None), itertools.pairwise(live)


def violations(route, **flags):
    with pytest.raises(tilecheck.Violated) as caught:
        tilecheck.assert_holds(route, **flags)
    return caught.value.report.violations


def small(route, **declared):
    return tilecheck.router(max_members=8, **declared)(route)


def test_a_plain_function_is_a_router():
    assert tilecheck.assert_holds(chain)


def test_a_router_that_ignores_failures_holds_only_if_it_says_so():
    def careless(tile, down):
        print("printing does no harm")
        return chain(tile, ())

    assert tilecheck.assert_holds(small(careless, down=False))
    assert all(result.counterexample["down"] for result in violations(small(careless)))


def test_a_declared_depth_is_enforced():
    (too_deep,) = violations(small(chain, max_depth=3))
    assert too_deep.counterexample["tile"]["sizes"] == [5]


def test_an_exit_is_a_finding_with_its_line():
    def quits(tile, down):
        return chain(tile, down) if len(tile) != 3 else sys.exit(0)

    (crash,) = violations(small(quits))
    assert f"SystemExit at test_routers.py:{quits.__code__.co_firstlineno + 1}" in crash.message


def test_an_endless_loop_is_interrupted_and_named():
    def spins(tile, down):
        while len(tile) == 3:
            pass
        return chain(tile, down)

    case = {"type": "route", "tile": {"offset": 0, "sizes": [3], "strides": [1]}}
    with pytest.raises(tilecheck.Violated, match=r"(?s)conform/timely.*test_routers\.py:\d+ was still running"):
        tilecheck.assert_holds(spins, timeout="300ms", case=case)


def test_an_interruption_ends_the_run():
    def interrupted(tile, down):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tilecheck.assert_holds(interrupted)


def test_known_failures_are_accepted(tmp_path):
    known = tmp_path / "known.jsonl"
    assert violations(small(chain, max_depth=3), write_known_failures=known)
    assert tilecheck.assert_holds(small(chain, max_depth=3), known_failures=known)
