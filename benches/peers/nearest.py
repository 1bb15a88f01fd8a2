"""Shapely's nearest edge of a ring for each of many points, in one vectorised call."""

from typing import Any

import numpy as np
import shapely

from timing import median_seconds, serve


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The seconds that the query takes with the best node size, and each point's distance."""
    ring = np.array(job["ring"])
    edges = np.asarray(shapely.linestrings(np.stack([ring, np.roll(ring, -1, axis=0)], axis=1)))
    points = shapely.points(job["points"])

    def seconds(tree: shapely.STRtree, rounds: int) -> float:
        return median_seconds(lambda: tree.query_nearest(points, all_matches=False), rounds)

    trees = [shapely.STRtree(edges, node_capacity=capacity) for capacity in (2, 4, 10)]
    best = min(trees, key=lambda tree: seconds(tree, 1))
    _, distances = best.query_nearest(points, return_distance=True, all_matches=False)
    return {"seconds": seconds(best, job["rounds"]), "distances": distances.tolist()}


serve(answer)
