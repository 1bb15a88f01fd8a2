#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>The two axes that a world's zones lie in. The third is height.</summary>
    public enum ZonePlane
    {
        /// <summary>2D games, and 3D games where z is up.</summary>
        XY,

        /// <summary>3D games where y is up, as in Unity and Godot.</summary>
        XZ,

        /// <summary>Games where x is up.</summary>
        YZ,
    }

    /// <summary>What a zone is. Whatever is left null takes its default or, in a patch, stays as it is.</summary>
    public sealed class ZoneDefinition
    {
        /// <summary>When a zone is created without one, it is made from the name, or generated.</summary>
        public string? Id { get; set; }

        /// <summary>Free text.</summary>
        public string? Name { get; set; }

        /// <summary>The zone's outline, before its transform.</summary>
        public ZoneShape? Shape { get; set; }

        /// <summary>What queries can pick zones by.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        /// <summary>Where zones overlap, the highest comes first.</summary>
        public long? Priority { get; set; }

        /// <summary>Any JSON object, which is returned as given.</summary>
        public string? PropertiesJson { get; set; }

        /// <summary>The same for all the zones of a world. By default, a new zone takes its world's.</summary>
        public ZonePlane? Plane { get; set; }

        /// <summary>The lowest height that is inside.</summary>
        public double? MinHeight { get; set; }

        /// <summary>The greatest height that is inside.</summary>
        public double? MaxHeight { get; set; }

        /// <summary>Whether those two heights are measured from the zone's own ground, on any of its floors.</summary>
        public bool? HeightIsRelative { get; set; }

        /// <summary>From the shape's coordinates to the world's.</summary>
        public ZoneTransform? Transform { get; set; }

        /// <summary>The definition as it is sent.</summary>
        public string ToJson() => ToFields().ToJson();

        internal Fields ToFields()
        {
            var fields = new Fields
            {
                ["id"] = Id,
                ["name"] = Name,
                ["tags"] = Tags,
                ["priority"] = Priority,
                ["properties"] = RawJson.Of(PropertiesJson, nameof(PropertiesJson)),
                ["plane"] = Plane,
                ["height"] = (MinHeight ?? MaxHeight) == null && HeightIsRelative == null
                    ? null
                    : new Fields { ["min"] = MinHeight, ["max"] = MaxHeight, ["relative"] = HeightIsRelative },
                ["transform"] = Transform?.ToFields(),
            };
            Shape?.AddTo(fields);
            return fields;
        }
    }

    /// <summary><c>Position + rotate(Scale * (point + Offset))</c>.</summary>
    public sealed class ZoneTransform
    {
        /// <summary>Added last.</summary>
        public ZonePoint? Position { get; set; }

        /// <summary>Degrees about the height axis: x toward y, z toward x, or y toward z.</summary>
        public double? Rotation { get; set; }

        /// <summary>A factor for each axis; 1 for an axis that it lacks.</summary>
        public ZonePoint? Scale { get; set; }

        /// <summary>Added first.</summary>
        public ZonePoint? Offset { get; set; }

        internal Fields ToFields() =>
            new() { ["position"] = Position, ["rotation"] = Rotation, ["scale"] = Scale, ["offset"] = Offset };
    }
}
