#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Which zones to name near a point.</summary>
    public sealed class NearbyOptions
    {
        /// <summary>Only those with any of these tags.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        /// <summary>At most this many; 1 unless told.</summary>
        public int? Limit { get; set; }

        /// <summary>Only those that are no farther than this.</summary>
        public double? Radius { get; set; }

        /// <summary>Whether to fill in <see cref="NearbyResult.Details"/>.</summary>
        public bool Details { get; set; }

        internal static Fields ToFields(NearbyOptions? options) =>
            new() { ["tag"] = options?.Tags, ["limit"] = options?.Limit, ["radius"] = options?.Radius, ["details"] = options?.Details };
    }

    /// <summary>A zone near a point.</summary>
    public sealed class NearbyZone
    {
        internal NearbyZone(Json json)
        {
            Id = json["id"].Text;
            Distance = json["distance"].Number;
            Point = json["point"].Point;
        }

        /// <summary>The zone's id.</summary>
        public string Id { get; }

        /// <summary>How far it is in the plane; 0 from inside.</summary>
        public double Distance { get; }

        /// <summary>Its closest point.</summary>
        public ZonePoint Point { get; }
    }

    /// <summary>The zones near a point.</summary>
    public sealed class NearbyResult
    {
        internal NearbyResult(Json json, IReadOnlyDictionary<string, ZoneSummary> details)
        {
            Zones = json.List("zones", zone => new NearbyZone(zone));
            Details = details;
        }

        /// <summary>Nearest first; those equally near by priority, then smallest first.</summary>
        public IReadOnlyList<NearbyZone> Zones { get; }

        /// <summary>Summaries by id, if they were asked for. A batch shares them.</summary>
        public IReadOnlyDictionary<string, ZoneSummary> Details { get; }
    }
}
