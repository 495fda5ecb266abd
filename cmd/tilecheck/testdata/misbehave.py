"""Answers point requests, but misbehaves on tiles of three members, in the way its argument names."""

import itertools
import json
import os
import subprocess
import sys
import time
from typing import Any

WAY = sys.argv[1]


def point(request: dict[str, Any]) -> dict[str, Any]:
    tile = request["tile"]
    for index, at in enumerate(itertools.product(*map(range, tile["sizes"]))):
        if tile["offset"] + sum(i * stride for i, stride in zip(at, tile["strides"], strict=True)) == request["rank"]:
            return {"point": at, "index": index}
    return {"error": "no member"}


def misbehave(reply: dict[str, Any]) -> None:
    print("last \x1b[31mwords", file=sys.stderr, flush=True)
    if WAY == "crash":
        os._exit(7)
    elif WAY == "hang":
        time.sleep(600)
    elif WAY == "close":
        os.close(1)
        time.sleep(600)
    elif WAY == "garbage":
        print("debugging", flush=True)
    elif WAY == "id":
        reply["id"] += 1
    elif WAY == "panic":
        reply["panic"] = "three"
    elif WAY == "endless":
        while True:
            sys.stdout.write("x" * (1 << 20))
    elif WAY == "flood":
        sys.stderr.write("x" * (1 << 18))
    elif WAY == "family":
        sleeper = subprocess.Popen(["sleep", "600"], start_new_session=True)
        with open(sys.argv[2], "w") as pids:
            print(os.getpid(), sleeper.pid, file=pids)
        time.sleep(600)


for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "hello":
        reply = {"id": request["id"], "name": WAY, "requests": ["point"], "max_members": 4}
    else:
        reply = {"id": request["id"], **point(request)}
        if request["tile"]["sizes"] == [3] and "point" in reply:
            misbehave(reply)
    print(json.dumps(reply), flush=WAY != "unflushed")
