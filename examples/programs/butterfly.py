"""Write a butterfly all-reduce as a tilecheck program: python3 butterfly.py RANKS.

It is right only when RANKS is a power of two. Try 6, and let `tilecheck check` say why.
"""

import json
import sys


def steps(rank: int, ranks: int) -> list[dict[str, object]]:
    """Return the steps of one rank."""
    todo: list[dict[str, object]] = [
        {"do": "copy", "src": "input[0]", "dst": "output[0]"}
    ]
    distance = 1
    while distance < ranks:
        peer = rank ^ distance
        if peer < ranks:
            todo.append({"do": "send", "to": peer, "src": "output[0]"})
            todo.append(
                {
                    "do": "receive-combine",
                    "from": peer,
                    "src": "output[0]",
                    "dst": "output[0]",
                }
            )
        distance *= 2
    return todo


def main() -> None:
    """Print the program."""
    ranks = int(sys.argv[1])
    programs = [{"rank": rank, "steps": steps(rank, ranks)} for rank in range(ranks)]
    print(
        json.dumps(
            {
                "format": "tilecheck-program/1",
                "op": "allreduce",
                "ranks": ranks,
                "programs": programs,
            }
        )
    )


if __name__ == "__main__":
    main()
