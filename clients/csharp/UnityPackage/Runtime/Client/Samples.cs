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

        /// <summary>The least distance between the points of one reply.</summary>
        public double? MinDistance { get; set; }

        internal Fields ToFields() => AreaFields()
            .With("seed", Seed)
            .With("near", Near?.Point)
            .With("radius", Near?.Radius)
            .With("avoid", Avoid?.Select(circle => new Fields { ["point"] = circle.Point, ["radius"] = circle.Radius }))
            .With("min_distance", MinDistance);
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
