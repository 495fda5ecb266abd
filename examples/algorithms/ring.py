"""A ring all-reduce: a reduce-scatter round the ring, and then an all-gather."""

import tilecheck


@tilecheck.algorithm("allreduce")
def ring(rank: tilecheck.Rank) -> None:
    size = rank.size
    right, left = (rank.id + 1) % size, (rank.id - 1) % size
    rank.copy(rank.input, rank.output)
    piece = rank.output.split(size)
    for turn in range(size - 1):
        rank.send(right, piece[(rank.id - turn) % size])
        rank.receive_combine(left, piece[(left - turn) % size])
    for turn in range(size - 1):
        rank.send(right, piece[(right - turn) % size])
        rank.receive(left, piece[(rank.id - turn) % size])


def test_ring() -> None:
    tilecheck.assert_holds(ring)
