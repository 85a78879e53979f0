"""usage: recount.py STATS.json ARGUMENT...

Plays each fight of a result's first row again with `bosskit run`, and checks every figure."""

import collections
import json
import math
import os
import statistics
import subprocess
import sys
from typing import Any

with open(sys.argv[1], encoding="utf-8") as file:
    stats = json.load(file)
row = stats["rows"][0]
runs = row["runs"]
endings: collections.Counter[str] = collections.Counter()
acts: collections.Counter[str] = collections.Counter()
lengths, damages, second_phases, health_at_ten = [], [], [], []
for seed in range(stats["seed"], stats["seed"] + runs):
    command = [os.environ["BOSSKIT"], "run", *sys.argv[2:], "--seed", str(seed)]
    command += ["--trace", "-", "--watch", "phase", "--watch", "hp"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    trace = [json.loads(line) for line in output.splitlines()]
    end = next(line for line in trace if line["event"] == "finish")
    endings[end["ending"]] += 1
    lengths.append(end["frame"] + 1)
    acts.update("Ogre." + line["act"] for line in trace if line["event"] == "enter")
    damages += [line["damage"] for line in trace if line["event"] == "struck"]
    phases = [line for line in trace if line.get("name") == "Ogre#1.phase"]
    second_phases += [lengths[-1] - line["frame"] for line in phases[1:]]
    health = [line for line in trace if line.get("name") == "Ogre#1.hp"]
    if lengths[-1] >= 10:
        health_at_ten.append([x["value"] for x in health if x["frame"] < 10][-1])


def check_spread(spread: Any, values: list[int]) -> None:
    assert spread["counts"] == sorted([n, values.count(n)] for n in set(values))
    assert spread["median"] == statistics.median_low(values)
    assert (spread["min"], spread["max"]) == (min(values), max(values))
    assert math.isclose(spread["mean"], statistics.mean(values))


assert row["endings"] == endings and len(endings) == 2
check_spread(row["length"], lengths)
check_spread(row["phases"][1]["length"], second_phases)
assert row["outliers"]["longest"]["seed"] == stats["seed"] + lengths.index(max(lengths))
assert {act["name"]: act["count"] for act in row["acts"]} == acts
assert row["events"][0]["count"] == len(damages)
assert row["events"][0]["sums"] == {"damage": sum(damages), "share": len(damages)}
sample = row["watches"][0]["samples"][1]
assert (sample["frame"], sample["runs"]) == (10, len(health_at_ten))
assert (sample["min"], sample["max"]) == (min(health_at_ten), max(health_at_ten))
assert math.isclose(sample["mean"], statistics.mean(health_at_ten))
# Each end of a Wilson interval is 1.96 of its own standard errors from the share.
for bound in row["intervals"]["won"]:
    error = math.sqrt(bound * (1 - bound) / runs)
    assert math.isclose(abs(endings["won"] / runs - bound), 1.96 * error, rel_tol=1e-4)
