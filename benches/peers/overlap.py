"""Which zones each of many circles or polygons touches, by Shapely in process, in each of its fast ways."""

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


def circle_ways(zones: NDArray[np.object_], tree: shapely.STRtree) -> list[Way]:
    """Functions from rows of x, y and radius to the indices of each circle and zone that it touches."""

    def with_predicate(circles: NDArray[np.float64]) -> Pairs:
        circle, zone = tree.query(shapely.points(circles[:, :2]), predicate="dwithin", distance=circles[:, 2])
        return circle, zone

    def boxes_then_prepared_zones(circles: NDArray[np.float64]) -> Pairs:
        x, y, radius = circles.T
        circle, zone = tree.query(shapely.box(x - radius, y - radius, x + radius, y + radius))
        centers = np.asarray(shapely.points(circles[:, :2]))
        touches = shapely.dwithin(zones[zone], centers[circle], radius[circle])
        return circle[touches], zone[touches]

    return [with_predicate, boxes_then_prepared_zones]


def polygon_ways(zones: NDArray[np.object_], tree: shapely.STRtree) -> list[Way]:
    """Functions from rings to the indices of each polygon and zone that it touches."""

    def with_predicate(rings: NDArray[np.float64]) -> Pairs:
        polygon, zone = tree.query(shapely.polygons(rings), predicate="intersects")
        return polygon, zone

    def boxes_then_prepared_zones(rings: NDArray[np.float64]) -> Pairs:
        polygons = np.asarray(shapely.polygons(rings))
        polygon, zone = tree.query(polygons)
        touches = shapely.intersects(zones[zone], polygons[polygon])
        return polygon[touches], zone[touches]

    return [with_predicate, boxes_then_prepared_zones]


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The time of the job's way, or else the fastest, over the batches, and the pairs that it finds in the first."""
    zones = np.asarray(shapely.polygons(job["rings"]))
    shapely.prepare(zones)
    batches = [np.array(shapes) for shapes in job["batches"]]
    ways = circle_ways if job["kind"] == "circle" else polygon_ways

    def seconds(way: Way) -> float:
        stream = map(way, itertools.cycle(batches))
        return median_seconds(partial(next, stream), len(batches))

    every_way = [way for capacity in NODE_CAPACITIES for way in ways(zones, shapely.STRtree(zones, capacity))]
    tried = [job["way"]] if "way" in job else range(len(every_way))
    best, way = min((seconds(every_way[way]), way) for way in tried)
    return {"seconds": best, "way": way, "answers": np.column_stack(every_way[way](batches[0])).tolist()}


if __name__ == "__main__":
    serve(answer)
