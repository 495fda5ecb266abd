"""An adapter that answers hello, and dies of its first request."""

import json

hello = json.loads(input())
print(json.dumps({"id": hello["id"], "protocol": 1, "name": "dead", "requests": ["route", "select"]}), flush=True)
input()
raise RuntimeError("boom")
