#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // The zones that a shape touches, and those nearest to a point.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>The zones that a shape touches: by priority, then smallest first.</summary>
        public Task<LocateResult> OverlapAsync(
            OverlapShape shape, LocateOptions? options = null, CancellationToken cancellation = default) =>
            PostAsync("overlap", OverlapFields(new[] { shape }, options), json => LocateResult.ReadAll(json)[0], cancellation);

        /// <summary>The zones that each shape touches.</summary>
        public Task<LocateResult[]> OverlapAsync(
            IEnumerable<OverlapShape> shapes, LocateOptions? options = null, CancellationToken cancellation = default) =>
            PostAsync("overlap", OverlapFields(shapes, options), LocateResult.ReadAll, cancellation);

        /// <summary>The zone nearest to a point, or with a <see cref="NearbyOptions.Limit"/> the nearest few.</summary>
        public Task<NearbyResult> NearbyAsync(
            ZonePoint point, NearbyOptions? options = null, CancellationToken cancellation = default) =>
            GetAsync(
                "nearby",
                NearbyOptions.ToFields(options).WithAxes("", point),
                json => new NearbyResult(json, LocateResult.ReadDetails(json)),
                cancellation);

        /// <summary>The zones nearest to each point.</summary>
        public Task<NearbyResult[]> NearbyAsync(
            IEnumerable<ZonePoint> points, NearbyOptions? options = null, CancellationToken cancellation = default)
        {
            static NearbyResult[] Read(Json json)
            {
                var details = LocateResult.ReadDetails(json);
                return json.List("results", result => new NearbyResult(result, details));
            }
            return PostAsync("nearby", NearbyOptions.ToFields(options).With("points", points), Read, cancellation);
        }

        private static Fields OverlapFields(IEnumerable<OverlapShape> shapes, LocateOptions? options) =>
            LocateOptions.ToFields(options).With("shapes", shapes.Select(shape => shape?.ToFields()));
    }
}
