"""Which zones hold each point of a tick, by Shapely in process, in each of its fast ways."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from timing import median_seconds, serve

Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]
Way = Callable[[NDArray[np.float64]], Pairs]

NODE_CAPACITIES = (4, 10, 24)


def ways(zones: NDArray[np.object_], capacity: int) -> list[Way]:
    """Functions from coordinates to the indices of each zone and point that it holds."""
    zone_tree = shapely.STRtree(zones, capacity)

    def holding(xy: NDArray[np.float64], zone: NDArray[np.intp], point: NDArray[np.intp]) -> Pairs:
        held = shapely.intersects_xy(zones[zone], xy[point, 0], xy[point, 1])
        return zone[held], point[held]

    def point_tree(xy: NDArray[np.float64]) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.points(xy)), capacity)

    def point_tree_with_predicate(xy: NDArray[np.float64]) -> Pairs:
        zone, point = point_tree(xy).query(zones, predicate="intersects")
        return zone, point

    def point_tree_then_test(xy: NDArray[np.float64]) -> Pairs:
        zone, point = point_tree(xy).query(zones)
        return holding(xy, zone, point)

    def zone_tree_then_test(xy: NDArray[np.float64]) -> Pairs:
        point, zone = zone_tree.query(shapely.points(xy))
        return holding(xy, zone, point)

    return [point_tree_with_predicate, point_tree_then_test, zone_tree_then_test]


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The time of the job's way, or else the fastest, over the ticks, and the pairs that it finds in the first."""
    zones = np.asarray(shapely.polygons(job["rings"]))
    shapely.prepare(zones)
    ticks = [np.array(points) for points in job["ticks"]]

    def seconds(way: Way) -> float:
        stream = map(way, itertools.cycle(ticks))
        return median_seconds(partial(next, stream), len(ticks))

    every_way = [way for capacity in NODE_CAPACITIES for way in ways(zones, capacity)]
    tried = [job["way"]] if "way" in job else range(len(every_way))
    best, way = min((seconds(every_way[way]), way) for way in tried)
    return {"seconds": best, "way": way, "pairs": np.column_stack(every_way[way](ticks[0])).tolist()}


if __name__ == "__main__":
    serve(answer)
