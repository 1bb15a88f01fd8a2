#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Zonekeeper
{
    /// <summary>Constraints on random points, which stay uniform over what is left.</summary>
    public sealed class SampleOptions : AreaOptions
    {
        /// <summary>The same seed gives the same points; by default, a new one.</summary>
        public string? Seed { get; set; }

        /// <summary>Only points within this circle.</summary>
        public (ZonePoint Point, double Radius)? Near { get; set; }

        /// <summary>No points within these circles.</summary>
        public IReadOnlyList<(ZonePoint Point, double Radius)>? Avoid { get; set; }

        /// <summary>No points in these zones, or within the margin of them. They may change with every call.</summary>
        public IReadOnlyList<string>? AvoidZones { get; set; }

        /// <summary>Only on ground that a mover with this margin can walk to from one of these.</summary>
        public IReadOnlyList<ZonePoint>? ReachableFrom { get; set; }

        /// <summary>That mover may take the world's links.</summary>
        public bool Links { get; set; }

        /// <summary>It may take the links with any of these tags.</summary>
        public IReadOnlyList<string>? LinkTags { get; set; }

        /// <summary>The density at a point is the weight of the first of these that holds it, or else 1.</summary>
        public IReadOnlyList<SampleWeight>? Weights { get; set; }

        /// <summary>Give each point a random height, uniform over the zone's range, which needs both ends.</summary>
        public bool UniformHeight { get; set; }

        /// <summary>The least distance between the points of one reply.</summary>
        public double? MinDistance { get; set; }

        internal Fields SampleFields(Fields fields) => AreaFields(fields)
            .With("seed", Seed)
            .With("near", Near.HasValue ? this : null, static (json, it) => Fields.WritePoint(json, ((SampleOptions)it).Near!.Value.Point))
            .WithNumber("radius", Near?.Radius)
            .With("avoid", Avoid?.Count > 0 || AvoidZones?.Count > 0 ? this : null,
                static (json, it) => WriteAvoid(json, ((SampleOptions)it).Avoid, ((SampleOptions)it).AvoidZones))
            .With("reachable_from", ReachableFrom).WithFlag("links", Links).With("link_tag", LinkTags)
            .With("weights", Weights, static (json, it) => WriteEntries(json, (IReadOnlyList<SampleWeight>)it))
            .With("height", UniformHeight ? "uniform" : null)
            .WithNumber("min_distance", MinDistance);
    }

    /// <summary>How dense random points are in some zones. The rest has a weight of 1, and 0 keeps points out.</summary>
    public sealed class SampleWeight : ZoneEntry
    {
        private SampleWeight(string kind, string name, double weight) : base(new Fields { [kind] = name, ["weight"] = weight })
        {
        }

        /// <summary>A weight for the zones with a tag.</summary>
        public static SampleWeight Tag(string tag, double weight) => new("tag", tag, weight);

        /// <summary>A weight for one zone.</summary>
        public static SampleWeight Zone(string zone, double weight) => new("zone", zone, weight);
    }

    /// <summary>Random points.</summary>
    public sealed class Samples
    {
        internal Samples(Json json)
        {
            Points = json.Points("points");
            Zones = json.List("points", point => point.Find("zone")?.Text).OfType<string>().ToArray();
            Seed = json["seed"].Text;
            Complete = json["complete"].Flag;
        }

        /// <summary>The points.</summary>
        public IReadOnlyList<ZonePoint> Points { get; }

        /// <summary>When sampling by tag, the zone of each point; otherwise empty.</summary>
        public IReadOnlyList<string> Zones { get; }

        /// <summary>The seed that gives these points again.</summary>
        public string Seed { get; }

        /// <summary>False if the room ran out, so that there are fewer than asked for.</summary>
        public bool Complete { get; }
    }

    /// <summary>Random points, as packed numbers.</summary>
    public sealed class PackedSamples<T>
    {
        internal PackedSamples(T[] coordinates, string seed, bool complete)
        {
            Coordinates = coordinates;
            Seed = seed;
            Complete = complete;
        }

        /// <summary>The coordinates of one point after another.</summary>
        public T[] Coordinates { get; }

        /// <summary>The seed that gives these points again.</summary>
        public string Seed { get; }

        /// <summary>False if the room ran out, so that there are fewer than asked for.</summary>
        public bool Complete { get; }
    }
}
