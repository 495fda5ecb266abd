#!/usr/bin/env python3
"""A mesh protocol that survives crashes, drops, duplicates and reordering.

    tilecheck explore --actors --tile 3 --cast a:all --cast a:1,2 --crashes 1 \\
        -- python3 mesh.py

A sender numbers its casts for each destination, and a member delivers them in that
order. A cast goes down a binary tree over its destinations, and replies are joined
on their way back up. When the sender's timer fires it tries again, down a new tree
over those that have not replied and are not known to be dead.
"""

from __future__ import annotations

import json
import sys
from typing import Any

Json = dict[str, Any]
Address = int | str


class Actor:
    """One step of one actor: its state, and what the step does."""

    def __init__(self, rank: Address, state: Json) -> None:
        self.rank = rank
        self.state = state
        self.send: list[tuple[Address, Json]] = []
        self.deliver: list[str] = []
        self.results: list[Json] = []

    def step(self, event: Json) -> Json:
        if event["kind"] == "cast":
            self.on_cast(event["id"], event["to"])
        elif event["kind"] == "timeout":
            for cast_id in self.state["open"]:
                self.launch(cast_id)
        elif event["kind"] == "down":
            self.state["dead"] = sorted([*self.state["dead"], event["rank"]])
        elif "route" in event["body"]:
            self.on_relay(event["from"], event["body"])
        else:
            self.on_reply(event["body"])
        self.answer_parents()
        self.close_casts()
        return {
            "state": self.state,
            "send": self.send,
            "deliver": self.deliver,
            "results": self.results,
            "timer": bool(self.state["open"]),
        }

    # As a sender.

    def on_cast(self, cast_id: str, to: list[int]) -> None:
        counts = self.state["counts"]
        route = [[rank, counts.get(str(rank), 0)] for rank in to]
        counts.update({str(rank): number + 1 for rank, number in route})
        self.state["open"][cast_id] = {"route": route, "replied": []}
        self.launch(cast_id)

    def silent(self, cast_id: str) -> list[list[int]]:
        """Return the part of a cast's route that may still reply."""
        cast = self.state["open"][cast_id]
        settled = {*cast["replied"], *self.state["dead"]}
        return [stop for stop in cast["route"] if stop[0] not in settled]

    def launch(self, cast_id: str) -> None:
        route = self.silent(cast_id)
        if route:
            body = {"id": cast_id, "sender": self.rank, "route": route}
            self.send.append((route[0][0], body))

    def close_casts(self) -> None:
        for cast_id in list(self.state["open"]):
            if not self.silent(cast_id):
                cast = self.state["open"].pop(cast_id)
                self.results.append({"id": cast_id, "value": cast["replied"]})

    # As a member.

    def on_relay(self, parent: Address, body: Json) -> None:
        """Pass a cast on. Its route is pairs of a rank and that rank's number for it."""
        route = body["route"]
        middle = 1 + len(route) // 2
        for part in (route[1:middle], route[middle:]):
            if part:
                self.send.append((part[0][0], {**body, "route": part}))
        sender = str(body["sender"])
        number = route[0][1]
        self.state["joins"][body["id"]] = {
            "parent": parent,
            "sender": sender,
            "number": number,
            "ranks": [rank for rank, _ in route],
            "awaited": [rank for rank, _ in route[1:]],
        }
        expected = self.state["expected"]
        held = self.state["held"]
        if number >= expected.get(sender, 0):
            held[f"{sender} {number}"] = body["id"]
        while (ready := f"{sender} {expected.get(sender, 0)}") in held:
            self.deliver.append(held.pop(ready))
            expected[sender] = expected.get(sender, 0) + 1

    def answer_parents(self) -> None:
        """Reply for each cast that has been delivered here and everywhere below."""
        for cast_id, join in list(self.state["joins"].items()):
            delivered = join["number"] < self.state["expected"].get(join["sender"], 0)
            if delivered and not join["awaited"]:
                del self.state["joins"][cast_id]
                reply = {"id": cast_id, "ranks": join["ranks"]}
                self.send.append((join["parent"], reply))

    # As both. Replies are joined as sets, so one that comes twice does no harm.

    def on_reply(self, body: Json) -> None:
        join = self.state["joins"].get(body["id"])
        if join:
            join["awaited"] = [r for r in join["awaited"] if r not in body["ranks"]]
        cast = self.state["open"].get(body["id"])
        if cast:
            cast["replied"] = sorted({*cast["replied"], *body["ranks"]})


def answer(request: Json) -> Json:
    if request["type"] == "hello":
        return {"requests": ["start", "step"], "order": "fifo", "replies": True}
    if request["type"] == "start":
        as_sender: Json = {"counts": {}, "open": {}, "dead": []}
        as_member: Json = {"expected": {}, "held": {}, "joins": {}}
        return {"state": as_sender | as_member, "watches": True}
    return Actor(request["rank"], request["state"]).step(request["event"])


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
