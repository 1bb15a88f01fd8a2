#nullable enable
using System.Collections.Generic;
using System.Text;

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

    /// <summary>A number for some zones.</summary>
    public abstract class ZoneEntry
    {
        private protected ZoneEntry(Fields entry) => Entry = entry;

        internal Fields Entry { get; }
    }

    /// <summary>The allowed area: the part of a zone that points may be in.</summary>
    public class AreaOptions
    {
        /// <summary>The least distance from the boundary, from holes and from excluded zones: a mover's radius.</summary>
        public double? Margin { get; set; }

        /// <summary>Zones to stay in too, such as the walkable ground that a territory lies on.</summary>
        public IReadOnlyList<string>? Within { get; set; }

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

        /// <summary>Writes the entries of <c>avoid</c>.</summary>
        private protected static void WriteAvoid(
            StringBuilder json, IReadOnlyList<(ZonePoint Point, double Radius)>? circles, IReadOnlyList<string>? zones)
        {
            json.Append('[');
            for (var i = 0; i < circles?.Count; i++)
            {
                Fields.WritePoint(json.Append("{\"point\":"), circles[i].Point);
                Fields.WriteNumber(json.Append(",\"radius\":"), circles[i].Radius).Append("},");
            }
            for (var i = 0; i < zones?.Count; i++) Fields.Write(json.Append("{\"zone\":"), zones[i]).Append("},");
            Fields.Close(json, ']');
        }

        /// <summary>Writes the entries of <c>weights</c> or <c>costs</c>.</summary>
        private protected static void WriteEntries(StringBuilder json, IReadOnlyList<ZoneEntry> entries)
        {
            json.Append('[');
            for (var i = 0; i < entries.Count; i++) Fields.Write(json, entries[i]?.Entry).Append(',');
            Fields.Close(json, ']');
        }

        /// <summary>For a call that returns no point, and so has no precision.</summary>
        internal Fields ShapeFields(Fields fields) =>
            fields.WithNumber("margin", Margin).With("within", Within).With("exclude", Exclude).With("exclude_tag", ExcludeTags);

        internal Fields AreaFields(Fields fields) => ShapeFields(fields)
            .With("precision", Precision switch { Zonekeeper.Precision.F32 => "f32", Zonekeeper.Precision.F64 => "f64", _ => null });

        /// <summary>Options of a more specific kind are welcome, and each route is sent only the fields that it knows.</summary>
        internal virtual Fields NearestFields(Fields fields) => AreaFields(fields);
    }
}
