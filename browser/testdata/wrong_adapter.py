"""An adapter that gives the same layout for every request."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    reply = {"protocol": 1, "name": "wrong", "requests": ["layout"]} if request["type"] == "hello" else {"result": "4:2"}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
