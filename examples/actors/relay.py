#!/usr/bin/env python3
"""A caller hands a cast to its first destination, which relays it to the others.

Each member tells the caller when it has the cast. If a rank dies, the caller sends the
cast itself to whoever has not said so.

With --bug the caller saves itself the trouble once anyone behind the relay has the
cast, since the relay must then have sent it. But a relay can die between two sends.
"""

from __future__ import annotations

import json
import sys
from typing import Any

Json = dict[str, Any]
BUG = "--bug" in sys.argv


def caller(state: Json, event: Json) -> Json:
    """The state has, for each cast, its destinations and those that have it."""
    casts = state["casts"]
    send = []
    if event["kind"] == "cast":
        to = [rank for rank in event["to"] if rank not in state["dead"]]
        casts[event["id"]] = {"to": to, "have": []}
        send = [[relay, {"id": event["id"], "pass": to[1:]}] for relay in to[:1]]
    elif event["kind"] == "message":
        cast = casts[event["body"]]
        cast["have"] = sorted([*cast["have"], event["from"]])
    else:
        state["dead"] = sorted([*state["dead"], event["rank"]])
        for cast_id, cast in casts.items():
            if BUG and set(cast["have"]) & set(cast["to"][1:]):
                continue
            missing = [rank for rank in cast["to"] if rank not in cast["have"]]
            send += [[rank, {"id": cast_id, "pass": []}] for rank in missing]
    return {"state": state, "send": send}


def member(state: Json, event: Json) -> Json:
    cast_id = event["body"]["id"]
    send = [[rank, {"id": cast_id, "pass": []}] for rank in event["body"]["pass"]]
    if cast_id in state["seen"]:
        return {"state": state, "send": send}
    state["seen"] = sorted([*state["seen"], cast_id])
    send.append([cast_id.split("/")[0], cast_id])
    return {"state": state, "send": send, "deliver": [cast_id]}


def answer(request: Json) -> Json:
    if request["type"] == "hello":
        return {"requests": ["start", "step"], "order": "none"}
    is_caller = isinstance(request["rank"], str)
    if request["type"] == "start":
        state: Json = {"casts": {}, "dead": []} if is_caller else {"seen": []}
        return {"state": state, "watches": is_caller}
    return (caller if is_caller else member)(request["state"], request["event"])


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
