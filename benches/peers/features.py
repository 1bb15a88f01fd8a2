"""The cases of benches/src/suites/interfaces.rs that Shapely has a call for."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

import nearby
import overlap
import tick
from timing import median_seconds, serve

RADIUS = 10
ROUNDS = 5


def polygons_of(drawn: shapely.Geometry) -> shapely.MultiPolygon:
    """Repaired by the even-odd rule, less any lines, which would keep it from being prepared."""
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(drawn)))
    return shapely.MultiPolygon([part for part in parts if isinstance(part, shapely.Polygon)])


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The seconds of each case, in the fastest of its ways. Shapely is spared the mesh, and finding crossings."""
    folder = Path(job["folder"])
    level = json.loads((folder / "level.json").read_text())["zones"]
    rings = [shapely.Polygon(ring) for ring in level[0]["paths"] if len(ring) > 2]
    ground = polygons_of(shapely.MultiPolygon(rings))
    strewn = [zone for zone in level if "polygon" in zone]
    zones = np.array([ground, *(shapely.Polygon(zone["polygon"]) for zone in strewn)])
    shapely.prepare(zones)
    rocks = shapely.STRtree([shapely.Polygon(zone["polygon"]) for zone in strewn if "rock" in zone["tags"]], 4)
    sides = [np.stack([xy[:-1], xy[1:]], axis=1) for xy in map(shapely.get_coordinates, rings)]
    edges = shapely.STRtree(np.asarray(shapely.linestrings(np.concatenate(sides))), 4)

    def points(case: str) -> NDArray[np.float64]:
        return np.fromfile(folder / f"{case}.points", dtype="<f8").reshape(-1, 2)

    locating = [way for capacity in tick.NODE_CAPACITIES for way in tick.ways(zones, capacity)]
    circles = np.insert(points("overlap"), 2, RADIUS, axis=1)
    rays, shore = points("raycast").reshape(-1, 2, 2), points("put")
    cases: dict[str, list[Callable[[], object]]] = {
        "contains": [partial(shapely.intersects_xy, ground, *points("contains").T)],
        "locate": [partial(way, points("locate")) for way in locating],
        "transitions": [partial(way, points("transitions")) for way in locating],
        "overlap": [partial(way, circles) for way in overlap.circle_ways(zones, shapely.STRtree(zones))],
        "nearby": [partial(nearby.distances, rocks, points("nearby"))],
        "nearest": [partial(nearby.distances, edges, points("nearest"))],
        "raycast": [lambda: shapely.covers(ground, shapely.linestrings(rays))],
        "export": [partial(shapely.to_geojson, zones)],
        "put": [lambda: shapely.constrained_delaunay_triangles(polygons_of(shapely.Polygon(shore)))],
    }
    return {case: min(median_seconds(way, ROUNDS) for way in ways) for case, ways in cases.items()}


if __name__ == "__main__":
    serve(answer)
