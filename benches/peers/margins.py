"""GEOS's share of building an area with a margin: it buffers, unites and subtracts, and makes no mesh."""

from collections.abc import Callable
from functools import partial
from timeit import timeit
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from timing import median_seconds, serve

# Sides to a quarter circle. With fewer, an arc strays by more than 1% of the margin.
QUAD_SEGS = 6


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The seconds that it takes in the faster of two ways, and the area that is left."""
    ground, margin = shapely.Polygon(job["ground"]), job["margin"]
    trees = shapely.buffer(shapely.points(job["trees"]), job["radius"], quad_segs=32) if job["trees"] else None

    def shrunk(shape: BaseGeometry) -> BaseGeometry:
        return shape.buffer(-margin, quad_segs=QUAD_SEGS)

    if trees is None:
        return {"seconds": median_seconds(lambda: shrunk(ground), job["rounds"]), "area": shrunk(ground).area}

    def left(unite: Callable[[Any], BaseGeometry]) -> BaseGeometry:
        return shapely.difference(shrunk(ground), unite(shapely.buffer(trees, margin, quad_segs=QUAD_SEGS)))

    unions: list[Callable[[Any], BaseGeometry]] = [shapely.union_all, shapely.disjoint_subset_union_all]
    best = min(unions, key=lambda unite: timeit(partial(left, unite), number=1))
    return {"seconds": median_seconds(partial(left, best), job["rounds"]), "area": left(best).area}


serve(answer)
