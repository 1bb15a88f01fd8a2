#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Zonekeeper
{
    /// <summary>A shape to find the zones of: a blast, a cone, a beam. Curves are true curves, and touching counts.</summary>
    public sealed class OverlapShape
    {
        private readonly string kind;
        private readonly object value;
        private readonly Fields? height;

        private OverlapShape(string kind, object value, Fields? height = null)
        {
            this.kind = kind;
            this.value = value;
            this.height = height;
        }

        /// <summary>All that is within a radius of a point.</summary>
        public static OverlapShape Circle(ZonePoint center, double radius) =>
            new("circle", new Fields { ["center"] = center, ["radius"] = radius });

        /// <summary>
        /// A slice of a circle. <paramref name="direction"/> is in degrees from x toward y, from z toward x (Unity's yaw), or from
        /// y toward z. <paramref name="angle"/> is the whole opening, from 0 to 360.
        /// </summary>
        public static OverlapShape Sector(ZonePoint center, double radius, double direction, double angle) =>
            new("sector", new Fields { ["center"] = center, ["radius"] = radius, ["direction"] = direction, ["angle"] = angle });

        /// <summary>All that is within a radius of a straight line between two points.</summary>
        public static OverlapShape Segment(ZonePoint from, ZonePoint to, double radius = 0) =>
            new("segment", new Fields { ["from"] = from, ["to"] = to, ["radius"] = radius });

        /// <summary>A rectangle along the axes.</summary>
        public static OverlapShape Rect(ZonePoint min, ZonePoint max) => new("rect", new Fields { ["min"] = min, ["max"] = max });

        /// <summary>A ring, and all that it goes round.</summary>
        public static OverlapShape Polygon(IEnumerable<ZonePoint> ring) => new("polygon", ring.ToArray());

        /// <summary>The same shape, meeting only zones that reach between these heights. Null leaves that end open.</summary>
        public OverlapShape WithHeight(double? min, double? max) => new(kind, value, new Fields { ["min"] = min, ["max"] = max });

        internal Fields ToFields() => new() { [kind] = value, ["height"] = height };
    }
}
