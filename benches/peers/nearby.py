"""The nearest zone to each of many points, by Shapely's `query_nearest` in process."""

import itertools
from functools import partial
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from timing import median_seconds, serve

NODE_CAPACITIES = (2, 4, 10)


def distances(tree: shapely.STRtree, xy: NDArray[np.float64]) -> NDArray[np.float64]:
    """How far each point is from its nearest zone."""
    _, found = tree.query_nearest(shapely.points(xy), return_distance=True, all_matches=False)
    return found


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The time with the job's node size, or else the best, over the batches, and the distances of the first."""
    zones = np.asarray(shapely.polygons(job["rings"]))
    shapely.prepare(zones)
    batches = [np.array(points) for points in job["batches"]]
    trees = [shapely.STRtree(zones, capacity) for capacity in NODE_CAPACITIES]

    def seconds(tree: shapely.STRtree) -> float:
        stream = map(partial(distances, tree), itertools.cycle(batches))
        return median_seconds(partial(next, stream), len(batches))

    tried = [job["way"]] if "way" in job else range(len(trees))
    best, way = min((seconds(trees[way]), way) for way in tried)
    return {"seconds": best, "way": way, "answers": distances(trees[way], batches[0]).tolist()}


if __name__ == "__main__":
    serve(answer)
