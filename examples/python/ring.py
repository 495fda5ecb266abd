"""A ring all-reduce, as an adapter for `tilecheck conform -- python3 ring.py`."""

import json
import sys
from typing import Any

HELLO = {"name": "ring", "requests": ["program"], "ops": ["allreduce"]}


def ring(rank: int, ranks: int) -> list[dict[str, Any]]:
    """One rank's steps. The data is cut into one chunk for each rank."""
    after = (rank + 1) % ranks
    before = (rank - 1) % ranks
    steps: list[dict[str, Any]] = [{"do": "copy", "src": "input[0]", "dst": "output[0]", "count": ranks}]
    for turn in range(2 * (ranks - 1)):
        arriving = f"output[{(rank - turn - 1) % ranks}]"
        steps.append({"do": "send", "to": after, "src": f"output[{(rank - turn) % ranks}]"})
        if turn < ranks - 1:
            steps.append({"do": "receive-combine", "from": before, "src": arriving, "dst": arriving})
        else:
            steps.append({"do": "receive", "from": before, "dst": arriving})
    return steps


for line in sys.stdin:
    request = json.loads(line)
    reply: dict[str, Any] = HELLO
    if request["type"] == "program":
        size = request["ranks"]
        reply = {"count": size, "programs": [{"rank": rank, "steps": ring(rank, size)} for rank in range(size)]}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
