#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // Moving inside a zone. A single query that fails throws; one of a batch has its own Error.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>The allowed point that is closest to any point.</summary>
        public Task<NearestResult> NearestAsync(
            string zone, ZonePoint point, AreaOptions? options = null, CancellationToken cancellation = default) =>
            Avoids(options)
                ? OnlyAsync(zone, NearestEachAsync(zone, new[] { point }, options, cancellation))
                : GetAsync(ZonePath(zone, "/nearest"), NearestFields(options).WithAxes("", point), ReadNearest, cancellation);

        /// <summary>The allowed point that is closest to each point.</summary>
        public Task<NearestResult[]> NearestEachAsync(
            string zone, IEnumerable<ZonePoint> points, AreaOptions? options = null, CancellationToken cancellation = default) =>
            BatchAsync(ZonePath(zone, "/nearest"), NearestFields(options), points.Select(PointQuery), ReadNearest, cancellation);

        /// <summary>The allowed point that is closest to each point, each in a zone of its own.</summary>
        public Task<NearestResult[]> NearestEachAsync(
            IEnumerable<(string Zone, ZonePoint Point)> points,
            AreaOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync("nearest", NearestFields(options), points.Select(PointQueryInZone), ReadNearest, cancellation);

        /// <summary>How far a straight step gets before it meets the boundary.</summary>
        public Task<RayResult> RaycastAsync(
            string zone, ZonePoint from, ZonePoint to, MoveOptions? options = null, CancellationToken cancellation = default) =>
            Avoids(options)
                ? OnlyAsync(zone, RaycastEachAsync(zone, new[] { (from, to) }, options, cancellation))
                : GetAsync(
                    ZonePath(zone, "/raycast"),
                    MoveFields(options).WithAxes("from_", from).WithAxes("to_", to),
                    ReadRay,
                    cancellation);

        /// <summary>How far each straight step gets.</summary>
        public Task<RayResult[]> RaycastEachAsync(
            string zone,
            IEnumerable<(ZonePoint From, ZonePoint To)> steps,
            MoveOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync(ZonePath(zone, "/raycast"), MoveFields(options), steps.Select(StepQuery), ReadRay, cancellation);

        /// <summary>How far each straight step gets, each in a zone of its own.</summary>
        public Task<RayResult[]> RaycastEachAsync(
            IEnumerable<(string Zone, ZonePoint From, ZonePoint To)> steps,
            MoveOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync("raycast", MoveFields(options), steps.Select(StepQueryInZone), ReadRay, cancellation);

        /// <summary>The shortest way that stays inside.</summary>
        public Task<PathResult> PathAsync(
            string zone, ZonePoint from, ZonePoint to, MoveOptions? options = null, CancellationToken cancellation = default) =>
            Avoids(options) || options?.Costs?.Count > 0
                ? OnlyAsync(zone, PathEachAsync(zone, new[] { (from, to) }, options, cancellation))
                : GetAsync(
                    ZonePath(zone, "/path"),
                    PathFields(options).WithAxes("from_", from).WithAxes("to_", to),
                    ReadPath,
                    cancellation);

        /// <summary>The shortest way for each trip.</summary>
        public Task<PathResult[]> PathEachAsync(
            string zone,
            IEnumerable<(ZonePoint From, ZonePoint To)> trips,
            MoveOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync(ZonePath(zone, "/path"), PathFields(options), trips.Select(StepQuery), ReadPath, cancellation);

        /// <summary>The shortest way for each trip, each in a zone of its own.</summary>
        public Task<PathResult[]> PathEachAsync(
            IEnumerable<(string Zone, ZonePoint From, ZonePoint To)> trips,
            MoveOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync("path", PathFields(options), trips.Select(StepQueryInZone), ReadPath, cancellation);

        /// <summary>The way to a random target that the mover can reach.</summary>
        public Task<PathResult> WanderAsync(
            string zone, ZonePoint from, WanderOptions? options = null, CancellationToken cancellation = default) =>
            Avoids(options)
                ? OnlyAsync(zone, WanderEachAsync(zone, new[] { from }, options, cancellation))
                : GetAsync(
                    ZonePath(zone, "/wander"),
                    WanderFields(options).WithAxes("", from),
                    json => new PathResult(json, json["seed"].Text),
                    cancellation);

        /// <summary>The way to a random target for each mover.</summary>
        public Task<PathResult[]> WanderEachAsync(
            string zone, IEnumerable<ZonePoint> movers, WanderOptions? options = null, CancellationToken cancellation = default) =>
            PostAsync(
                ZonePath(zone, "/wander"), WanderFields(options).With("queries", movers.Select(PointQuery)), ReadWalks, cancellation);

        /// <summary>The way to a random target for each mover, each in a zone of its own.</summary>
        public Task<PathResult[]> WanderEachAsync(
            IEnumerable<(string Zone, ZonePoint Point)> movers,
            WanderOptions? options = null,
            CancellationToken cancellation = default) =>
            PostAsync("wander", WanderFields(options).With("queries", movers.Select(PointQueryInZone)), ReadWalks, cancellation);

        private static bool Avoids(AreaOptions? options) => options is MoveOptions { Avoids: true };

        // Only a batch has a body for what to avoid, so a single query goes as a batch of one.
        private static async Task<T> OnlyAsync<T>(string zone, Task<T[]> batch) where T : MoveResult
        {
            var results = await batch.ConfigureAwait(false);
            if (results.Length != 1)
                throw new ZonekeeperException(200, ErrorCodes.InvalidReply, $"One query got {results.Length} results.");
            return results[0].Error is string code ? throw ZonekeeperException.ForMove(zone, code) : results[0];
        }

        private static Fields NearestFields(AreaOptions? options) => options?.NearestFields(new Fields()) ?? new Fields();

        private static Fields MoveFields(MoveOptions? options) => options?.RaycastFields(new Fields()) ?? new Fields();

        private static Fields PathFields(MoveOptions? options) => options?.PathFields(new Fields()) ?? new Fields();

        private static Fields WanderFields(WanderOptions? options) => options?.WanderFields(new Fields()) ?? new Fields();

        private static Fields PointQuery(ZonePoint point) => new() { ["point"] = point };

        private static Fields PointQueryInZone((string Zone, ZonePoint Point) query) =>
            PointQuery(query.Point).With("zone", query.Zone);

        private static Fields StepQuery((ZonePoint From, ZonePoint To) step) => new() { ["from"] = step.From, ["to"] = step.To };

        private static Fields StepQueryInZone((string Zone, ZonePoint From, ZonePoint To) step) =>
            StepQuery((step.From, step.To)).With("zone", step.Zone);

        private static NearestResult ReadNearest(Json json) => new(json);

        private static RayResult ReadRay(Json json) => new(json);

        private static PathResult ReadPath(Json json) => new(json, null);

        private static PathResult[] ReadWalks(Json json) => json.List("results", walk => new PathResult(walk, json["seed"].Text));

        private Task<T[]> BatchAsync<T>(
            string path, Fields shared, IEnumerable<Fields> queries, Func<Json, T> read, CancellationToken cancellation) =>
            PostAsync(path, shared.With("queries", queries), json => json.List("results", read), cancellation);
    }
}
