"""A k-nomial reduce to any root."""

import tilecheck


@tilecheck.algorithm("reduce", buffer=0, parameters={"radix": [2, 3, 4]})
def knomial(rank: tilecheck.Rank, radix: int) -> None:
    place = (rank.id - rank.root) % rank.size  # in the tree, whose top is 0
    total = rank.output if place == 0 else rank.scratch[: rank.count]
    rank.copy(rank.input, total)
    span = 1
    while span < rank.size:
        digit = place // span % radix
        if digit > 0:
            rank.send((rank.id - digit * span) % rank.size, total)
            return
        for child in range(place + span, min(place + radix * span, rank.size), span):
            rank.receive_combine((child + rank.root) % rank.size, total)
        span *= radix


def test_knomial() -> None:
    tilecheck.assert_holds(knomial)
