"""An all-reduce in three stages: within each host, along the hosts' leaders, and back within each host."""

import tilecheck


@tilecheck.algorithm("allreduce", buffer=0, parameters={"gpus_per_host": [2, 4, 8]})
def hierarchical(rank: tilecheck.Rank, gpus_per_host: int) -> None:
    leader = rank.id - rank.id % gpus_per_host
    if rank.id != leader:
        rank.send(leader, rank.input)
        rank.receive(leader, rank.output)
        return
    local = range(leader + 1, min(leader + gpus_per_host, rank.size))  # the last host may not be full
    rank.copy(rank.input, rank.output)
    for gpu in local:
        rank.receive_combine(gpu, rank.output)

    hosts = (rank.size + gpus_per_host - 1) // gpus_per_host
    host = leader // gpus_per_host
    if host < hosts - 1:
        rank.receive_combine(leader + gpus_per_host, rank.output)
    if host > 0:
        rank.send(leader - gpus_per_host, rank.output)
        rank.receive(leader - gpus_per_host, rank.output)
    if host < hosts - 1:
        rank.send(leader + gpus_per_host, rank.output)

    for request in [rank.isend(gpu, rank.output) for gpu in local]:
        request.wait()


def test_hierarchical() -> None:
    tilecheck.assert_holds(hierarchical)
