"""What every peer shares: its input, its clock and its output."""

import itertools
import json
import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

job = json.loads(sys.argv[1])
folder = Path(job["folder"])
cases = json.loads((folder / "cases.json").read_text("utf-8"))
stages = {}
cpu_seconds = 0

# Libraries print as they please, and standard output is for the result.
output, sys.stdout = sys.stdout, sys.stderr


def rows(kind):
    path = folder / f"{kind}.jsonl"
    if path.exists():
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def ratings():
    return [(row["user"], row["item"], row["rating"]) for row in rows("reviews") if "user" in row]


def texts():
    """Every text that Revector's search learns from, as (domain, item, text)."""
    for row in rows("reviews"):
        yield "review", row["item"], f"{row['title']} {row['text']}"
    for row in rows("items"):
        yield "description", row["id"], f"{row['title']} {row['description']}"
    for row in rows("documents"):
        for item in row["items"]:
            yield row["domain"], item, row["text"]


def judged(name, most=5000):
    """The first cases that have a right answer."""
    return [case for case in cases[name] if "gains" in case][:most]


def items_of(call):
    """The items that a call brings along, oldest first."""
    return call.get("cart") or [entry["item"] for entry in call.get("history", [])]


def numbered(ids):
    return {name: number for number, name in enumerate(dict.fromkeys(ids))}


@contextmanager
def stage(name):
    global cpu_seconds
    started, cpu_before = time.perf_counter(), sum(os.times()[:4])
    yield
    cpu_seconds += sum(os.times()[:4]) - cpu_before
    stages[name] = stages.get(name, 0) + time.perf_counter() - started


def calls_a_second(call, inputs):
    """One call at a time, after a warm-up of the same length, as in timing.ts."""
    turns = itertools.cycle(inputs)
    for _ in ("warm-up", "timing"):
        started, calls = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - started) < job["seconds"]:
            call(next(turns))
            calls += 1
    return calls / elapsed


def report(**result):
    json.dump({"stages": stages, "cpuSeconds": cpu_seconds, **result}, output)
