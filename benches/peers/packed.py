"""A million points at once: Shapely's prepared test, and GeoPandas' sampler."""

from typing import Any

import geopandas
import numpy as np
import shapely

from timing import median_seconds, serve


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """Times both on one ring. The answers go into the file that the job names, one byte each."""
    zone = shapely.Polygon(job["ring"])
    shapely.prepare(zone)
    x, y = np.fromfile(job["points"], dtype="<f8").reshape(-1, 2).T.copy()
    shapely.contains_xy(zone, x, y).tofile(job["answers"])
    series = geopandas.GeoSeries([zone])
    return {
        "contains": median_seconds(lambda: shapely.contains_xy(zone, x, y), 3),
        "sample": median_seconds(lambda: series.sample_points(len(x), rng=1), 1) if job["sample"] else None,
    }


if __name__ == "__main__":
    serve(answer)
