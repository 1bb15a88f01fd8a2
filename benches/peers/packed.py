"""A million points at once, by Shapely's prepared test."""

from typing import Any

import numpy as np
import shapely

from timing import median_seconds, serve


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """Times the test on one ring. The answers go into the file that the job names, one byte each."""
    zone = shapely.Polygon(job["ring"])
    shapely.prepare(zone)
    x, y = np.fromfile(job["points"], dtype="<f8").reshape(-1, 2).T.copy()
    shapely.contains_xy(zone, x, y).tofile(job["answers"])
    return {"seconds": median_seconds(lambda: shapely.contains_xy(zone, x, y), job["rounds"])}


if __name__ == "__main__":
    serve(answer)
