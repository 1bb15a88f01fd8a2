"""A short scenario, on the client that openapi-python-client makes from the spec."""

import io
import struct
import sys

from zonekeeper_client import Client
from zonekeeper_client.api.files import import_file
from zonekeeper_client.api.movement import find_paths
from zonekeeper_client.api.queries import sample_tag, sample_zone, test_points
from zonekeeper_client.api.zones import get_zone
from zonekeeper_client.models import (
    ContainsReply,
    ContainsRequest,
    ErrorCode,
    FoundPath,
    FoundPaths,
    Imported,
    MoveBatch,
    MoveQuery,
    Problem,
    Sample,
    TaggedSample,
)
from zonekeeper_client.types import File

client = Client(base_url=sys.argv[1])

imported = import_file.sync(client=client, body=File(io.BytesIO(b"POLYGON ((0 0, 9 0, 0 9, 0 0))")), tag=["yard"])
assert isinstance(imported, Imported), imported
yard = imported.zones[0].id

sample = sample_zone.sync(yard, client=client, n=2)
tagged = sample_tag.sync(client=client, tag=["yard"])
assert isinstance(sample, Sample) and isinstance(tagged, TaggedSample)
inside = test_points.sync(
    yard, client=client, body=ContainsRequest(points=[*sample.points, *tagged.points, [9.0, 9.0]])
)
assert isinstance(inside, ContainsReply) and inside.inside == [True, True, True, False]

ways = find_paths.sync(yard, client=client, body=MoveBatch(queries=[MoveQuery(sample.points[0], sample.points[1])]))
assert isinstance(ways, FoundPaths) and isinstance(ways.results[0], FoundPath)
assert ways.results[0].points == sample.points

missing = get_zone.sync("pnod", client=client)
assert isinstance(missing, Problem) and missing.code is ErrorCode.ZONE_NOT_FOUND

# The generator reads one media type for each route, which is JSON. Packed replies come through its HTTP client.
packed = client.get_httpx_client().get(f"/zones/{yard}/sample", params={"format": "binary", "seed": sample.seed})
assert struct.unpack("<2d", packed.content) == (sample.points[0].x, sample.points[0].y)
