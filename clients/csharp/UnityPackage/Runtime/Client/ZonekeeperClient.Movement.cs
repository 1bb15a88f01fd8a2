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
            GetAsync(
                ZonePath(zone, "/nearest"),
                AreaFields(options).WithAxes("", point),
                json => new NearestResult(json),
                cancellation);

        /// <summary>The allowed point that is closest to each point.</summary>
        public Task<NearestResult[]> NearestEachAsync(
            string zone, IEnumerable<ZonePoint> points, AreaOptions? options = null, CancellationToken cancellation = default) =>
            BatchAsync(
                ZonePath(zone, "/nearest"),
                AreaFields(options),
                points.Select(PointQuery),
                json => new NearestResult(json),
                cancellation);

        /// <summary>How far a straight step gets before it meets the boundary.</summary>
        public Task<RayResult> RaycastAsync(
            string zone, ZonePoint from, ZonePoint to, MoveOptions? options = null, CancellationToken cancellation = default) =>
            GetAsync(
                ZonePath(zone, "/raycast"),
                MoveFields(options).WithAxes("from_", from).WithAxes("to_", to),
                json => new RayResult(json),
                cancellation);

        /// <summary>How far each straight step gets.</summary>
        public Task<RayResult[]> RaycastEachAsync(
            string zone,
            IEnumerable<(ZonePoint From, ZonePoint To)> steps,
            MoveOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync(
                ZonePath(zone, "/raycast"),
                MoveFields(options),
                steps.Select(StepQuery),
                json => new RayResult(json),
                cancellation);

        /// <summary>The shortest way that stays inside.</summary>
        public Task<PathResult> PathAsync(
            string zone, ZonePoint from, ZonePoint to, MoveOptions? options = null, CancellationToken cancellation = default) =>
            GetAsync(
                ZonePath(zone, "/path"),
                MoveFields(options).WithAxes("from_", from).WithAxes("to_", to),
                json => new PathResult(json, null),
                cancellation);

        /// <summary>The shortest way for each trip.</summary>
        public Task<PathResult[]> PathEachAsync(
            string zone,
            IEnumerable<(ZonePoint From, ZonePoint To)> trips,
            MoveOptions? options = null,
            CancellationToken cancellation = default) =>
            BatchAsync(
                ZonePath(zone, "/path"),
                MoveFields(options),
                trips.Select(StepQuery),
                json => new PathResult(json, null),
                cancellation);

        /// <summary>The way to a random target that the mover can reach.</summary>
        public Task<PathResult> WanderAsync(
            string zone, ZonePoint from, WanderOptions? options = null, CancellationToken cancellation = default) =>
            GetAsync(
                ZonePath(zone, "/wander"),
                WanderFields(options).WithAxes("", from),
                json => new PathResult(json, json["seed"].Text),
                cancellation);

        /// <summary>The way to a random target for each mover.</summary>
        public Task<PathResult[]> WanderEachAsync(
            string zone, IEnumerable<ZonePoint> movers, WanderOptions? options = null, CancellationToken cancellation = default)
        {
            static PathResult[] Read(Json json) => json.List("results", result => new PathResult(result, json["seed"].Text));
            return PostAsync(
                ZonePath(zone, "/wander"),
                WanderFields(options).With("queries", movers.Select(PointQuery)),
                Read,
                cancellation);
        }

        // Options of a more specific kind are welcome, and each route is sent only the fields that it knows.
        private static Fields AreaFields(AreaOptions? options) => options?.AreaFields() ?? new Fields();

        private static Fields MoveFields(MoveOptions? options) => AreaFields(options).With("snap", options?.Snap);

        private static Fields WanderFields(WanderOptions? options) =>
            MoveFields(options).With("radius", options?.Radius).With("seed", options?.Seed);

        private static Fields PointQuery(ZonePoint point) => new() { ["point"] = point };

        private static Fields StepQuery((ZonePoint From, ZonePoint To) step) => new() { ["from"] = step.From, ["to"] = step.To };

        private Task<T[]> BatchAsync<T>(
            string path, Fields shared, IEnumerable<Fields> queries, Func<Json, T> read, CancellationToken cancellation) =>
            PostAsync(path, shared.With("queries", queries), json => json.List("results", read), cancellation);
    }
}
