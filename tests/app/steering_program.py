"""An external task whose best action is the observation. A file named fault makes it misbehave."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

FAULTS = {
    "dies": lambda: sys.exit(3),
    "stalls": lambda: time.sleep(600),
    "babbles": lambda: print("Segment 4 ready", flush=True),
    "miscounts": lambda: print('{"observations": [[1, 2]]}', flush=True),
    "closes its input": lambda: (os.close(0), time.sleep(600)),
    "closes its output": lambda: (os.close(1), time.sleep(600)),
    "leaves a child": lambda: (subprocess.Popen(["sleep", "600"]), os._exit(4)),
}
Path("arguments").write_text(json.dumps(sys.argv[1:]))
fault = Path("fault").read_text() if Path("fault").exists() else None
name = Path("name").read_text() if Path("name").exists() else "target"
if Path("children").exists():
    Path(f"children/{subprocess.Popen(['sleep', '600']).pid}").touch()
episodes = {}


def observe(slot):
    episodes[slot]["target"] = episodes[slot]["luck"].uniform(-1, 1)
    return [episodes[slot]["target"]]


print(json.dumps({"protocol": 1, "observations": [name], "actions": 1}), flush=True)
for number, line in enumerate(sys.stdin):
    request = json.loads(line)
    if fault and number == 100:
        print("the gearbox is on fire", file=sys.stderr, flush=True)
        FAULTS[fault]()
    reply = {}
    for slot, seed in zip(request.get("start", []), request.get("seeds", [])):
        episodes[slot] = {"luck": random.Random(seed)}
    if "step" in request:
        pairs = zip(request["step"], request["actions"])
        reply["rewards"] = [-abs(action - episodes[slot]["target"]) for slot, [action] in pairs]
        reply["endings"] = ["fall" if reward < -1.5 else None for reward in reply["rewards"]]
    reply["observations"] = [observe(slot) for slot in request.get("step") or request["start"]]
    print(json.dumps(reply), flush=True)
