"""A router and its adapter for tilecheck. Test it with: tilecheck conform -- python3 adapter.py"""

import json
import sys
from typing import Any

Json = dict[str, Any]
GROUP = 2


def members(tile: Json) -> list[int]:
    """The tile's ranks, with the last dimension varying fastest."""
    ranks: list[int] = [tile["offset"]]
    for size, stride in zip(tile["sizes"], tile["strides"], strict=True):
        ranks = [rank + i * stride for rank in ranks for i in range(size)]
    return ranks


def route(request: Json) -> Json:
    """Cut the live ranks into groups. The ingress sends to each leader, and each leader to its group."""
    down = set(request["down"])
    live = [rank for rank in members(request["tile"]) if rank not in down]
    steps = []
    for g in range((len(live) + GROUP - 1) // GROUP):
        leader, *others = live[g * GROUP : (g + 1) * GROUP]
        if g > 0:
            steps.append([live[0], leader])
        steps += [[leader, rank] for rank in others]
    return {"ingress": live[0] if live else None, "steps": steps}


def select(request: Json) -> Json:
    tile = request["tile"]
    dim, begin, end, step = (request[key] for key in ("dim", "begin", "end", "step"))
    if not (0 <= dim < len(tile["sizes"]) and 0 <= begin < end <= tile["sizes"][dim] and step > 0):
        return {"error": "the selection is out of range"}
    tile["offset"] += begin * tile["strides"][dim]
    tile["sizes"][dim] = len(range(begin, end, step))
    tile["strides"][dim] *= step
    return {"tile": tile}


def hello(_: Json) -> Json:
    return {"name": "groups", "requests": ["route", "select"], "down": True}


def main() -> None:
    handlers = {"hello": hello, "route": route, "select": select}
    for line in sys.stdin:
        request = json.loads(line)
        handler = handlers.get(request["type"])
        try:
            reply = handler(request) if handler else {"unsupported": True}
        except Exception as error:  # noqa: BLE001 - reporting a crash is quicker than being restarted
            reply = {"panic": repr(error)}
        print(json.dumps({"id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
