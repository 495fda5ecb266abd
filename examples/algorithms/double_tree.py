"""An all-reduce over two binary trees, each with half of the data and a thread of its own.

The leaves of one tree are the inner ranks of the other, so every rank sends about as much.
"""

import tilecheck


def parent_in_first_tree(rank: int, size: int) -> int | None:
    """The tree is numbered in order, under rank 0: a rank's height is its lowest set bit."""
    if rank == 0:
        return None
    height = rank & -rank
    above = (rank ^ height) | (height << 1)
    return above if above < size else rank ^ height


def parent_in_second_tree(rank: int, size: int) -> int | None:
    """This is the first tree mirrored or, with an odd size, moved along by one rank."""
    if size % 2 == 0:
        parent = parent_in_first_tree(size - 1 - rank, size)
        return None if parent is None else size - 1 - parent
    parent = parent_in_first_tree((rank - 1) % size, size)
    return None if parent is None else (parent + 1) % size


@tilecheck.algorithm("allreduce", buffer=0, in_place=True)
def double_tree(rank: tilecheck.Rank) -> None:
    rank.copy(rank.input, rank.output)
    for channel, parent_of in enumerate([parent_in_first_tree, parent_in_second_tree]):
        half = rank.output.split(2)[channel]
        parent = parent_of(rank.id, rank.size)
        children = [other for other in range(rank.size) if parent_of(other, rank.size) == rank.id]
        with rank.thread():
            for child in children:
                rank.receive_combine(child, half, channel=channel)
            if parent is not None:
                rank.send(parent, half, channel=channel)
                rank.receive(parent, half, channel=channel)
            for child in children:
                rank.send(child, half, channel=channel)


def test_double_tree() -> None:
    tilecheck.assert_holds(double_tree)
