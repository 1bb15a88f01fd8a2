"""Reading, checking, triangulating and indexing the outlines of a GeoJSON file, by GEOS through Shapely."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from timing import median_seconds, serve


def compiled(text: bytes) -> tuple[NDArray[np.object_], NDArray[np.bool_], shapely.STRtree]:
    """The triangles of each valid outline, which those are, and the index. GEOS is spared repairing the others."""
    outlines = shapely.get_parts(shapely.from_geojson(text))
    valid = shapely.is_valid(outlines)
    triangles = shapely.constrained_delaunay_triangles(outlines[valid])
    shapely.prepare(outlines)
    return triangles, valid, shapely.STRtree(outlines)


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The time that the job's file takes, and the place and the area of each valid outline in it."""
    text = Path(job["file"]).read_bytes()
    triangles, valid, _ = compiled(text)
    areas = list(zip(np.flatnonzero(valid).tolist(), shapely.area(triangles).tolist(), strict=True))
    return {"seconds": median_seconds(lambda: compiled(text), 1), "areas": areas}


if __name__ == "__main__":
    serve(answer)
