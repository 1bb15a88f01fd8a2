"""What every Python peer shares: its clock, and how it talks to the harness."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    """The median time of `work` over `rounds` calls, after one call to warm up."""
    work()
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def serve(answer: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Reads the job from standard input, and writes its answer to standard output."""
    json.dump(answer(json.load(sys.stdin)), sys.stdout)
