#nullable enable
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // Where points are: inside a zone, and in which zones.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>Whether a point is in a zone. Its boundary is.</summary>
        public Task<bool> ContainsAsync(string zone, ZonePoint point, CancellationToken cancellation = default) =>
            GetAsync(ZonePath(zone, "/contains"), new Fields().WithAxes("", point), json => json["inside"].Flag, cancellation);

        /// <summary>Whether each point is in a zone.</summary>
        public Task<bool[]> ContainsAsync(string zone, IEnumerable<ZonePoint> points, CancellationToken cancellation = default) =>
            PostAsync(
                ZonePath(zone, "/contains"),
                new Fields { ["points"] = points },
                json => json.List("inside", inside => inside.Flag),
                cancellation);

        /// <summary>Whether a point is in the very area that movement with these options uses.</summary>
        public Task<bool> ContainsAsync(string zone, ZonePoint point, AreaOptions area, CancellationToken cancellation = default) =>
            GetAsync(ZonePath(zone, "/contains"), area.ShapeFields(new Fields()).WithAxes("", point), json => json["inside"].Flag, cancellation);

        /// <summary>Whether each point is in the very area that movement with these options uses.</summary>
        public Task<bool[]> ContainsAsync(
            string zone, IEnumerable<ZonePoint> points, AreaOptions area, CancellationToken cancellation = default) =>
            PostAsync(
                ZonePath(zone, "/contains"),
                area.ShapeFields(new Fields()).With("points", points),
                json => json.List("inside", inside => inside.Flag),
                cancellation);

        /// <summary>Tells a zone's interior from its boundary; with <paramref name="byAngle"/>, by the angle sum.</summary>
        public Task<Containment> ClassifyAsync(
            string zone, ZonePoint point, bool byAngle = false, CancellationToken cancellation = default)
        {
            var query = new Fields { ["method"] = byAngle ? "angle" : null }.WithAxes("", point);
            return GetAsync(ZonePath(zone, "/contains"), query, json => new Containment(json), cancellation);
        }

        /// <summary>The zones at a point: by priority, then smallest first.</summary>
        public Task<LocateResult> LocateAsync(
            ZonePoint point, LocateOptions? options = null, CancellationToken cancellation = default) =>
            GetAsync(
                "locate",
                LocateOptions.ToFields(options).WithAxes("", point),
                json => new LocateResult(json, LocateResult.ReadDetails(json)),
                cancellation);
    }
}
