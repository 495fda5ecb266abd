"""A one-shot all-reduce, as a GPU kernel does it: put the input into every peer, raise a flag, and add up.

Calls come back to back with no barrier, so they use two halves of scratch in turn.
"""

import tilecheck

GPUS_PER_HOST = 4


@tilecheck.algorithm("allreduce", rounds=3, max_members=16)
def one_shot(rank: tilecheck.Rank) -> None:
    halves = rank.scratch[: 2 * rank.size * rank.count].split(2)
    slot = [[half.split(rank.size)[sender] for half in halves] for sender in range(rank.size)]
    for peer in range(rank.size):
        if peer // GPUS_PER_HOST == rank.id // GPUS_PER_HOST:
            rank.store(peer, rank.input, slot[rank.id])
        else:
            rank.put(peer, rank.input, slot[rank.id])
            rank.fence(peer)
        rank.signal(peer, f"from {rank.id}", add=1)
    rank.clear(rank.output)
    for sender in range(rank.size):
        rank.wait(f"from {sender}", at_least=1, per_round=1)
        rank.combine(slot[sender], rank.output)
    rank.flush()


def test_one_shot() -> None:
    tilecheck.assert_holds(one_shot)
