"""A cast protocol with a reorder buffer, as a class for `tilecheck.assert_holds`."""

from collections import Counter

import tilecheck


class Reorder(tilecheck.Actor):
    """A sender numbers its casts for each destination, which delivers them in that order."""

    def __init__(self) -> None:
        self.sent: Counter[int] = Counter()
        self.delivered: Counter[int | str] = Counter()
        self.held: dict[tuple[int | str, int], str] = {}

    def on_cast(self, cast: str, to: list[int]) -> None:
        for rank in to:
            self.send(rank, (cast, self.sent[rank]))
            self.sent[rank] += 1

    def on_message(self, sender: int | str, body: tuple[str, int]) -> None:
        cast, number = body
        self.held[sender, number] = cast
        while (sender, self.delivered[sender]) in self.held:
            self.deliver(self.held.pop((sender, self.delivered[sender])))
            self.delivered[sender] += 1


def test_reorder() -> None:
    tilecheck.assert_holds(Reorder, tile="3", cast=["a:all", "a:1,2", "b:0,1"], network="unordered")
