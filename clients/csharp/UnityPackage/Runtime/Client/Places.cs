#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Zonekeeper
{
    /// <summary>Where a point is, with respect to a zone.</summary>
    public enum PointLocation
    {
        /// <summary>Inside, and not on the boundary.</summary>
        Interior,

        /// <summary>Exactly on the boundary, which counts as inside.</summary>
        Boundary,

        /// <summary>Outside.</summary>
        Exterior,
    }

    /// <summary>Whether a point is in a zone, in detail.</summary>
    public sealed class Containment
    {
        internal Containment(Json json)
        {
            Location = json["location"].Choice<PointLocation>();
            Angle = json.Find("angle")?.Number;
        }

        /// <summary>Where the point is.</summary>
        public PointLocation Location { get; }

        /// <summary>The angle sum in degrees, if it was asked for and the point is not on the boundary.</summary>
        public double? Angle { get; }
    }

    /// <summary>Which zones to name at a point, or under a shape.</summary>
    public sealed class LocateOptions
    {
        /// <summary>Only those with any of these tags.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        /// <summary>At most this many; 1 gives a shared boundary one owner.</summary>
        public int? Limit { get; set; }

        /// <summary>Whether to fill in <see cref="LocateResult.Details"/>.</summary>
        public bool Details { get; set; }

        internal static Fields ToFields(LocateOptions? options) => options?.LocateFields(new Fields()).With("details", options.Details) ?? new Fields();

        internal Fields LocateFields(Fields fields) => fields.With("tag", Tags).WithNumber("limit", Limit);
    }

    /// <summary>The zones at a point, or under a shape.</summary>
    public sealed class LocateResult
    {
        internal LocateResult(Json json, IReadOnlyDictionary<string, ZoneSummary> details) : this(json.Texts("zones"), details) { }

        private LocateResult(string[] zones, IReadOnlyDictionary<string, ZoneSummary> details) => (Zones, Details) = (zones, details);

        /// <summary>Their ids: by priority, then smallest first.</summary>
        public IReadOnlyList<string> Zones { get; }

        /// <summary>Summaries by id, if they were asked for. A batch shares them.</summary>
        public IReadOnlyDictionary<string, ZoneSummary> Details { get; }

        internal static LocateResult[] ReadAll(Json json)
        {
            var details = ReadDetails(json);
            return json.List("results", result => new LocateResult(result, details));
        }

        internal static LocateResult[] ReadAll(PackedLists lists, int count)
        {
            var (results, details) = (new LocateResult[count], ReadDetails(lists.Json));
            for (var i = 0; i < count; i++) results[i] = new LocateResult(lists.Next(), details);
            return results;
        }

        internal static Dictionary<string, ZoneSummary> ReadDetails(Json json) =>
            json.List("details", ZoneSummary.Read).ToDictionary(zone => zone.Id);
    }
}
