#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Zonekeeper
{
    /// <summary>The kind of number that returned points are inside as.</summary>
    public enum Precision
    {
        /// <summary>Doubles.</summary>
        F64,

        /// <summary>Floats: a point is still inside after a cast to <c>float</c>, as for a <c>Vector3</c>.</summary>
        F32,
    }

    /// <summary>The allowed area: the part of a zone that points may be in.</summary>
    public class AreaOptions
    {
        /// <summary>The least distance from the boundary, from holes and from excluded zones: a mover's radius.</summary>
        public double? Margin { get; set; }

        /// <summary>Zones to stay out of.</summary>
        public IReadOnlyList<string>? Exclude { get; set; }

        /// <summary>Stay out of the world's other zones that have any of these tags.</summary>
        public IReadOnlyList<string>? ExcludeTags { get; set; }

        /// <summary>Doubles, unless told.</summary>
        public Precision? Precision { get; set; }

        /// <summary>A copy of some options, or of the defaults, with a precision.</summary>
        internal static T With<T>(T? options, Precision? precision) where T : AreaOptions, new()
        {
            var copy = (T?)options?.MemberwiseClone() ?? new T();
            copy.Precision = precision;
            return copy;
        }

        /// <summary>The entries of <c>avoid</c>, or null if there are none.</summary>
        internal static IEnumerable<Fields>? AvoidFields(
            IReadOnlyList<(ZonePoint Point, double Radius)>? circles, IReadOnlyList<string>? zones)
        {
            var entries = new List<Fields>();
            if (circles != null)
                entries.AddRange(circles.Select(circle => new Fields { ["point"] = circle.Point, ["radius"] = circle.Radius }));
            if (zones != null) entries.AddRange(zones.Select(id => new Fields { ["zone"] = id }));
            return entries.Count > 0 ? entries : null;
        }

        /// <summary>For a call that returns no point, and so has no precision.</summary>
        internal Fields ShapeFields() => new() { ["margin"] = Margin, ["exclude"] = Exclude, ["exclude_tag"] = ExcludeTags };

        internal Fields AreaFields() => ShapeFields().With("precision", Precision);
    }
}
