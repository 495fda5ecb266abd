import collections
import copy
import dataclasses
import enum
import functools
import threading

import pytest

import tilecheck
from tilecheck._values import Describer, Names


@dataclasses.dataclass
class Cast:
    id: str


class Retrying(tilecheck.Actor):
    """Sends again on a timer until every live destination has answered."""

    order = "none"
    replies = True

    def __init__(self):
        self.open = {}
        self.dead = set()
        self.seen = set()

    def on_cast(self, cast, to):
        self.open[cast] = (frozenset(to), set())
        self.on_timeout()

    def on_timeout(self):
        for cast, (to, replied) in self.open.items():
            for rank in sorted(to - replied - self.dead):
                self.send(rank, Cast(cast))
        self.start_timer()
        self.close()

    def on_message(self, sender, body):
        if isinstance(body, Cast):
            self.accept(body.id)
            self.send(sender, body.id)
        elif body in self.open:
            self.open[body][1].add(sender)
            self.close()

    def accept(self, cast):
        if cast not in self.seen:
            self.seen.add(cast)
            self.deliver(cast)

    def on_down(self, rank):
        self.dead.add(rank)
        self.close()

    def close(self):
        for cast, (to, replied) in list(self.open.items()):
            if to <= replied | self.dead:
                del self.open[cast]
                self.result(cast, sorted(replied))
        if not self.open:
            self.stop_timer()


class Forgetful(Retrying):
    def accept(self, cast):
        self.deliver(cast)


class Timerless(Retrying):
    def start_timer(self):
        pass


class Blind(Retrying):
    def watches(self):
        return False


class Pessimist(Retrying):
    def result(self, cast, ranks):
        self.fail(cast, "gave up")


WORKLOAD = {"tile": 2, "cast": "a:all", "crashes": 1, "drops": 1}


def test_a_protocol_with_timers_and_crashes_holds():
    report = tilecheck.assert_holds(Retrying, **WORKLOAD)
    assert {result.evidence for result in report.results if result.verdict == "holds"} == {"exhaustive"}


@pytest.mark.parametrize(
    ("actor", "law"),
    [
        (Forgetful, "delivery/at-most-once"),
        (Timerless, "delivery/everyone"),
        (Blind, "delivery/replies"),
        (Pessimist, "delivery/replies"),
    ],
)
def test_each_planted_fault_is_caught(actor, law):
    with pytest.raises(tilecheck.Violated) as caught:
        tilecheck.assert_holds(actor, **WORKLOAD)
    assert law in [result.law for result in caught.value.report.violations]


def test_state_that_is_shared_through_the_class_is_no_pass():
    shared = set()

    class Sharing(Retrying):
        def accept(self, cast):
            if (self.rank, cast) not in shared:
                shared.add((self.rank, cast))
                self.deliver(cast)

    with pytest.raises(tilecheck.Violated, match="conform/repeatable"):
        tilecheck.assert_holds(Sharing, tile=2, cast="a:all")


def test_a_state_that_cannot_be_copied_is_bad_input():
    class Locked(Retrying):
        def __init__(self):
            self.lock = threading.Lock()

    with pytest.raises(tilecheck.BadInput, match="the state of Locked cannot be copied"):
        tilecheck.assert_holds(Locked, **WORKLOAD)


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


def distinct_values():
    shared, loop = [], []
    loop.append(loop)
    pair = collections.namedtuple("pair", "left right")
    twin = dataclasses.make_dataclass("Cast", ["id"])
    return [
        *(None, 1, True, 1.0, "1", b"1", bytearray(b"1"), [1], (1,), {1}, frozenset({1}), "{1}", [], (), {}, set()),
        *({1: 2, 3: 4}, {3: 4, 1: 2}, {"1": 2, "3": 4}, [shared, shared], [[], []], loop, [[]], (1, 2), pair(1, 2)),
        *(collections.deque([1]), collections.deque([1], maxlen=1), collections.deque([2]), collections.Counter("a")),
        *(collections.defaultdict(list), collections.defaultdict(set), collections.defaultdict(list, {1: []})),
        *(collections.defaultdict(lambda: 0), collections.defaultdict(lambda: 1), collections.OrderedDict(a=1)),
        *(Cast("a"), Cast("b"), twin("a"), Slotted(1), Slotted(2), Colour.RED, Colour.BLUE),
        *(functools.partial(max, 1), functools.partial(max, 2), Slotted(1).__init__, Slotted(2).__init__),
    ]


def test_values_that_code_can_tell_apart_differ_and_a_copy_does_not():
    names = Names()
    values = distinct_values()
    texts = [Describer(names).text(value) for value in values]
    assert len(set(texts)) == len(texts)
    assert [Describer(names).text(copy.deepcopy(value)) for value in values] == texts


def test_the_order_of_a_set_does_not_matter():
    assert list({0, 8}) != list({8, 0})
    assert Describer(Names()).text({0, 8}) == Describer(Names()).text({8, 0})


def test_a_function_with_hidden_state_is_refused():
    hidden = []
    for function in (lambda: hidden, hidden.append):
        with pytest.raises(TypeError, match="would not be copied"):
            Describer(Names()).text(function)


UNSET = object()


class Sentinel(Retrying):
    def __init__(self):
        super().__init__()
        self.last = UNSET

    def accept(self, cast):
        if self.last is UNSET:
            self.deliver(cast)
        self.last = cast


def test_a_sentinel_keeps_its_identity_or_is_refused():
    assert tilecheck.assert_holds(Sentinel, **WORKLOAD)
    with pytest.raises(TypeError, match="another object"):
        Describer(Names()).text(object())


class Awaiting(Retrying):
    async def on_down(self, rank):
        pass


class Misspelt(tilecheck.Actor):
    def on_dwon(self, rank):
        pass


class LatePromise(Retrying):
    def __init__(self):
        self.order = "total"


@pytest.mark.parametrize(
    ("actor", "complaint"),
    [
        (Awaiting, "on_down must be a plain function"),
        (Misspelt, "did you mean on_down"),
        (LatePromise, "not in __init__"),
    ],
)
def test_code_that_would_be_ignored_is_refused(actor, complaint):
    with pytest.raises(tilecheck.BadInput, match=complaint):
        tilecheck.assert_holds(actor, **WORKLOAD)
