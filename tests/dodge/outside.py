"""usage: outside.py SCRIPT REPLAY FRAMES SPEED REACH START_X START_Y

Checks a way through from what `bosskit run` shows of it, with no code of the search's. REACH is
the player's radius plus the bullets'. Prints the least room to spare."""

import json
import math
import os
import subprocess
import sys

script, replay = sys.argv[1:3]
frames, speed, reach, *player = map(float, sys.argv[3:])
command = [os.environ["BOSSKIT"], "run", script, "--replay", replay, "--trace", "-"]
command += ["--watch", "player", "--dump-every", "1"]
trace = subprocess.run(command, check=True, capture_output=True, text=True).stdout
seen, room = 0, math.inf
for line in map(json.loads, trace.splitlines()):
    if line["event"] == "watch":
        assert math.dist(player, line["value"]) <= speed + 1e-4, line
        player = line["value"]
        assert 0 <= player[0] <= 480 and 0 <= player[1] <= 640, line
    elif line["event"] == "bullets":
        seen += 1
        room = min([room] + [math.dist(player, at) - reach for at in line["at"]])
assert seen == frames and room > -1e-4, (seen, room)
print(round(room, 2))
